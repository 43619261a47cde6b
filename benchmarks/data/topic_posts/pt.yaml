# Casual posts by topic, model-written for Sayso.
sports:
  - "Mengão jogou demais, que golaço"
  - "Esse juiz roubou o Corinthians"
  - "O Benfica precisa de outro treinador"
music:
  - "Esse álbum da Anitta tá perfeito"
  - "Bora pro show de pagode"
movies:
  - "Que capítulo da novela hoje"
  - "Maratonei a série toda"
  - "Quem sai no paredão do BBB"
video games:
  - "Bora jogar um Valorant, tô upando a conta"
  - "Zerei o jogo no PS5"
food:
  - "Vontade de açaí e coxinha"
  - "Hoje tem churrasco e feijoada"
news:
  - "Bolsonaro e Lula no debate, o país não aguenta"
  - "Polícia prende suspeito"
family:
  - "Minha mãe e minha vó são tudo pra mim"
finance:
  - "A bolsa caiu e os juros subiram"
fashion:
  - "Comprei um look novo"
other:
  - "Que sono, queria dormir"
  - "Bom dia gente"
