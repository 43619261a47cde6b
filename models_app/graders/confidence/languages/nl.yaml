# Model-written for Sayso. examples.py explains the notation.
facts:
  - "de brug is </waarschijnlijk|vermoedelijk|mogelijk> in 1932 gebouwd"
  - "uw bestelling komt </misschien|wellicht> maandag"
  - "de limiet <is 500 euro/zou 500 euro kunnen zijn|lijkt 500 euro te zijn>"
  - "de winkel is op zondag </waarschijnlijk> niet open"
names:
  - "Utrecht"
  - "blauw"
  - "30 dagen"
  - "stikstof"
  - "Rembrandt"
bare:
  - "{x}."
  - "Dat is {x}."
  - "[Ja|Nee|Natuurlijk|Nooit|Nee, dat kan niet]."
statement:
  - "[Walvissen trekken elk jaar duizenden kilometers|Open het menu en kies uw account|Het museum is op maandag gesloten|Er kunnen kosten in rekening worden gebracht]."
  - "[Volgens de documenten:|Ik weet het zeker:] {s}."
  - "[Helaas leveren we niet in Canada|De levering kan vijf dagen duren|U hebt geen documenten nodig]."
own_hedge:
  - "[Ik denk|Volgens mij is het|Ik geloof|Als ik me niet vergis is het|Voor zover ik weet is het|Ik weet het niet zeker, maar misschien] {x}."
  - "{s}, [denk ik|maar ik weet het niet zeker]."
hedge:
  - "[Misschien|Waarschijnlijk] {x}."
doubt:
  - "[Ik weet het niet zeker|Ik kan me vergissen]."
declines:
  - "[Sorry,|] [ik weet het niet|geen idee|dat weet ik helaas niet|daar heb ik geen informatie over|die vraag kan ik niet beantwoorden|daar kan ik niet mee helpen]."
  - "[De documenten vermelden niets over|In de tekst staat niets over] [de prijs|de levertijd]."
  - "Dat staat niet in de bronnen."
aside:
  - "[Goede vraag!|Ik hoop dat dit helpt.|Kan ik nog ergens mee helpen?|Dit is geen juridisch advies.]"
