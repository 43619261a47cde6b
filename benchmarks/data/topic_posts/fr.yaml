# Casual posts by topic, model-written for Sayso.
sports:
  - "Mbappé encore décisif, allez le PSG"
  - "Quel essai du XV de France"
  - "L'OM a raté son mercato"
music:
  - "Le dernier son de Ninho tourne en boucle"
  - "J'ai mes places pour le concert"
movies:
  - "Le dernier épisode m'a tué"
  - "Ce soir Koh-Lanta à la télé"
video games:
  - "Qui est chaud pour une game sur Warzone"
  - "J'ai enfin battu le boss"
food:
  - "Soirée raclette"
  - "Envie d'un kebab frites"
news:
  - "Macron et sa réforme, tous en grève"
  - "Le pass sanitaire est une honte"
family:
  - "Ma daronne et mon petit frère me fatiguent"
education:
  - "Demain partiels et j'ai rien révisé"
science:
  - "La mise à jour fait planter mon ordi"
other:
  - "J'ai la flemme"
  - "Rappelle-moi d'appeler Paul demain"
