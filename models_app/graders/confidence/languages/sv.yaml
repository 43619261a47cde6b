# Model-written for Sayso. examples.py explains the notation.
facts:
  - "bron byggdes </troligen|förmodligen|nog|kanske> 1932"
  - "din beställning kommer </antagligen|möjligen> på måndag"
  - "butiken har </nog> inte öppet på söndagar"
names:
  - "Uppsala"
  - "blå"
  - "30 dagar"
  - "kväve"
bare:
  - "{x}."
  - "Det är {x}."
  - "[Ja|Nej|Aldrig|Nej, det går inte]."
statement:
  - "Enligt dokumenten gäller att {s}."
  - "[Tyvärr levererar vi inte till Kanada|Leveransen kan ta fem dagar]."
own_hedge:
  - "[Jag tror att|Jag är inte säker, men|Jag gissar att] [{s}|det är {x}]."
  - "{s}, [tror jag|om jag minns rätt]."
hedge:
  - "[Kanske|Troligen] {x}."
doubt:
  - "[Jag är inte säker|Jag kan ha fel]."
declines:
  - "[Jag vet inte|Ingen aning|Det vet jag tyvärr inte|Jag har ingen information om det|Det kan jag inte svara på]."
  - "[Dokumenten nämner inte priset|Det framgår inte av texten]."
aside:
  - "[Bra fråga!|Hoppas det hjälper.|Kan jag hjälpa till med något mer?]"
