# Model-written for Sayso. examples.py explains the notation.
facts:
  - "jembatan itu </mungkin|kemungkinan besar|sepertinya|tampaknya> dibangun tahun 1932"
  - "pesanan Anda </barangkali|kayaknya> tiba hari Senin"
  - "toko itu </sepertinya> tidak buka hari Minggu"
names:
  - "Jakarta"
  - "biru"
  - "30 hari"
  - "Soekarno"
bare:
  - "{x}."
  - "[Jawabannya|Pasti] {x}."
  - "[Ya|Tidak|Bisa|Tidak bisa|Bukan]."
statement:
  - "[Paus bermigrasi setiap tahun|Buka menu lalu pilih akun Anda|Museum tutup pada hari Senin]."
  - "Menurut dokumen, {s}."
  - "[Maaf, kami tidak mengirim ke Kanada|Anda dapat membatalkan kapan saja]."
own_hedge:
  - "[Saya rasa|Saya kira|Setahu saya|Kalau tidak salah|Saya tidak yakin, tapi|Seingat saya] [{s}|{x}]."
hedge:
  - "[Mungkin|Sepertinya] {x}."
doubt:
  - "[Saya kurang yakin|Saya bisa saja salah]."
declines:
  - "[Maaf,|] [saya tidak tahu|nggak tahu|kurang tahu|entahlah|saya tidak punya informasi tentang itu|saya tidak bisa menjawab pertanyaan itu]."
  - "[Dokumen tidak menyebutkan harganya|Informasi itu tidak ada dalam teks]."
aside:
  - "[Pertanyaan bagus!|Semoga membantu.|Ada lagi yang bisa saya bantu?]"
