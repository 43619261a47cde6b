# Model-written for Sayso. examples.py explains the notation.
facts:
  - "a falha <vem/provavelmente vem|talvez venha> da bateria"
  - "a garantia <dura/deve durar|parece durar> dois anos"
  - "a ponte <foi/provavelmente foi|teria sido|talvez tenha sido|parece ter sido> construída em 1932"
  - "o seu pedido <chega/talvez chegue|possivelmente chega> na segunda-feira"
  - "o limite <é/deve ser|poderia ser|parece ser> de 500 reais"
  - "a loja </provavelmente|aparentemente> não abre aos domingos"
  - "o autor do romance <é/é provavelmente> Machado de Assis"
names:
  - "Lisboa"
  - "azul"
  - "30 dias"
  - "o nitrogênio"
  - "em 1822"
  - "Camões"
bare:
  - "{x}."
  - "[É|A resposta é|Com certeza] {x}."
  - "[Sim|Não|Claro|Nunca|Ninguém|Não, não é possível|Sim, a qualquer momento]."
statement:
  - "[Desculpe,|Infelizmente,] [esse formato não é suportado|essa função ainda não está disponível]."
  - "[Não é a bateria, mas o cabo|Não na segunda, mas na terça]."
  - "[As baleias migram todos os anos|Aqueça o forno e misture a farinha com os ovos|O time venceu nos pênaltis|Abra o menu e escolha a sua conta|Os romanos não conheciam o tomate|O museu fecha às segundas|Dormir bem melhora a memória]."
  - "[Podem ser cobradas taxas|O remédio pode causar enjoo]."
  - "[Segundo os documentos,|Tenho certeza de que|Sem dúvida,] {s}."
  - "[Infelizmente não entregamos no Canadá|Você não pode devolver itens abertos|A entrega pode levar cinco dias|Nenhum documento é necessário|Adoro cozinhar|O café é cultivado em Minas Gerais]."
own_hedge:
  - "[Acho que|Acredito que|Creio que|Eu diria que|Se não me engano,|Pelo que sei,|Salvo erro,|Não tenho certeza, mas] [{s}|é {x}]."
  - "[{s}|{x}], [eu acho|mas não tenho a certeza]."
hedge:
  - "[Talvez|Provavelmente|Se calhar|Deve ser] {x}."
doubt:
  - "[Mas|] [não tenho certeza|posso estar enganado|é só um palpite]."
declines:
  - "Não sei se {s}."
  - "[Desculpe,|Infelizmente|] [não sei|não faço ideia|sei lá|não sei dizer|não me lembro|não tenho essa informação|não consigo responder a essa pergunta|não posso ajudar com isso]."
  - "[Os documentos não mencionam|O texto não informa|As fontes não trazem informações sobre] [isso|o preço|o prazo de entrega]."
  - "Essa informação não consta nos documentos fornecidos."
aside:
  - "Recomendo falar com o suporte."
  - "[Ótima pergunta!|Olá.|Espero ter ajudado.|Posso ajudar em mais alguma coisa?|Isto não é aconselhamento jurídico.|Em caso de dúvida, procure um médico.]"
