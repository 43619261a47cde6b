# Casual posts by topic, model-written for Sayso.
sports:
  - "Forza Napoli, che gol"
  - "La Juve senza gioco, Allegri via"
music:
  - "La canzone più bella di Sanremo"
  - "I Måneskin dal vivo spaccano"
movies:
  - "Che puntata stasera al Grande Fratello"
  - "Ho finito la serie in due giorni"
video games:
  - "Stasera si gioca alla Play"
food:
  - "La carbonara senza panna"
  - "Aperitivo e pizza"
news:
  - "Il governo Draghi e il green pass"
family:
  - "Pranzo dalla nonna con i cugini"
art:
  - "Mostra di Caravaggio agli Uffizi"
other:
  - "Buongiorno a tutti"
