# Casual posts by topic, model-written for Sayso.
sports:
  - "Timnas menang, golnya keren"
  - "Ganda putra juara bulu tangkis"
music:
  - "Lagu ini enak banget, pengen nonton konsernya"
movies:
  - "Drakor ini seru, nunggu episode baru"
video games:
  - "Mabar ML yuk, push rank"
food:
  - "Pengen bakso sama seblak"
news:
  - "Jokowi dan DPR didemo mahasiswa"
family:
  - "Kangen ibu sama adik"
education:
  - "Skripsi belum kelar, dosen susah ditemui"
other:
  - "Ngantuk banget"
