# Casual posts by topic, model-written for Sayso.
sports:
  - "Bayern schon wieder Meister, BVB verschenkt den Sieg"
  - "Das war doch kein Abseits"
music:
  - "Ohrwurm des Tages, das Album ist stark"
  - "Endlich wieder Festival und Konzerte"
movies:
  - "Der Tatort heute war schwach"
  - "Neue Staffel durchgesuchtet"
video games:
  - "Heute Abend wird gezockt"
  - "Der Patch hat meinen Main generft"
food:
  - "Erstmal einen Döner"
  - "Es gibt Spätzle und Kuchen"
news:
  - "Die Ampel streitet über die Impfpflicht"
  - "Demo gegen rechts"
family:
  - "Das Kind schläft endlich, Oma kommt morgen"
finance:
  - "Der DAX fällt, mein Depot ist rot"
vehicle:
  - "Die Bahn hat wieder Verspätung"
other:
  - "Moin, schönes Wochenende"
  - "Mach das Licht aus"
