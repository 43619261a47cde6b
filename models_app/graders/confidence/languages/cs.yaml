# Model-written for Sayso. examples.py explains the notation.
facts:
  - "most byl postaven </pravděpodobně|asi|nejspíš|zřejmě> v roce 1932"
  - "objednávka dorazí </možná|snad> v pondělí"
  - "obchod v neděli </asi> nemá otevřeno"
names:
  - "Brno"
  - "modrá"
  - "30 dní"
  - "dusík"
bare:
  - "{x}."
  - "Je to {x}."
  - "[Ano|Ne|Nikdy]."
statement:
  - "Podle dokumentů {s}."
  - "[Do Kanady bohužel nedoručujeme|Doručení může trvat pět dní]."
own_hedge:
  - "[Myslím, že|Nejsem si jistý, ale|Pokud vím,|Tuším, že] [{s}|je to {x}]."
hedge:
  - "[Možná|Asi] {x}."
doubt:
  - "[Nejsem si jistý|Mohu se mýlit]."
declines:
  - "[Nevím|Netuším|To bohužel nevím|O tom nemám informace|Na to nedokážu odpovědět]."
  - "[Dokumenty cenu neuvádějí|V textu o tom nic není]."
aside:
  - "[Dobrá otázka!|Doufám, že to pomůže.]"
