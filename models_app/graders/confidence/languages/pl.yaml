# Model-written for Sayso. examples.py explains the notation.
facts:
  - "most zbudowano </prawdopodobnie|chyba|przypuszczalnie|podobno> w 1932 roku"
  - "zamówienie dotrze </być może|pewnie|zapewne> w poniedziałek"
  - "limit <wynosi/wynosi chyba|zdaje się wynosić> 500 złotych"
  - "sklep </raczej|prawdopodobnie> nie jest czynny w niedziele"
names:
  - "Kraków"
  - "niebieski"
  - "30 dni"
  - "azot"
  - "Mickiewicz"
bare:
  - "{x}."
  - "[To|Na pewno] {x}."
  - "[Tak|Nie|Oczywiście|Nigdy|Nikt|Nie, to niemożliwe]."
statement:
  - "[Wieloryby migrują co roku|Rozgrzej piekarnik i wymieszaj mąkę z jajkami|Drużyna wygrała po karnych|Muzeum jest zamknięte w poniedziałki|Lek może powodować nudności]."
  - "[Według dokumentów|Jestem pewien, że] {s}."
  - "[Niestety nie wysyłamy do Kanady|Dostawa może potrwać pięć dni|Nie potrzeba żadnych dokumentów|Lubię gotować]."
own_hedge:
  - "[Myślę, że|Wydaje mi się, że|Sądzę, że|O ile wiem,|Jeśli się nie mylę,|Nie jestem pewien, ale|O ile pamiętam,] [{s}|to {x}]."
  - "{s}, ale nie mam pewności."
hedge:
  - "[Chyba|Może|Prawdopodobnie] {x}."
doubt:
  - "[Nie jestem pewien|Mogę się mylić|Nie mam jednak pewności]."
declines:
  - "[Niestety|Przepraszam,|] [nie wiem|nie mam pojęcia|nie pamiętam|nie mam informacji na ten temat|nie potrafię odpowiedzieć na to pytanie|nie mogę w tym pomóc]."
  - "[Dokumenty nie zawierają informacji o|W tekście nie ma mowy o] [tym|cenie|terminie dostawy]."
  - "Źródła tego nie podają."
aside:
  - "[Dobre pytanie!|Mam nadzieję, że pomogłem.|Czy mogę jeszcze w czymś pomóc?|To nie jest porada prawna.]"
