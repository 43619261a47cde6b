# Casual posts by topic, model-written for Sayso.
sports:
  - "Fenerbahçe yine puan kaybetti, hakem rezalet"
  - "Cimbom'a yeni transfer"
music:
  - "Sezen Aksu şarkıları başka"
  - "Konser bileti aldım"
movies:
  - "Dizinin yeni bölüm fragmanı geldi"
video games:
  - "Akşam PUBG oynayan var mı"
food:
  - "Canım lahmacun çekti, çay da demledim"
news:
  - "Erdoğan seçim tarihini açıkladı"
family:
  - "Annemi ve babamı özledim"
finance:
  - "Dolar ve borsa yükseldi"
other:
  - "Günaydın, hayırlı cumalar"
