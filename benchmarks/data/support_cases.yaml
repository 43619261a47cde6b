# Model-written, for testing alone. `yes` has sentences that the source backs or that claim nothing.
- source: >-
    The Harbour Line ferry leaves Pier 4 at 7:15 and takes 50 minutes. A single ticket costs £6.
    Bicycles travel free, but cars are not carried. The service was opened in 2004 by Mayor Linda
    Okafor. It does not run in January.
  "yes": |
    The crossing lasts fifty minutes. | You can't bring a car. | Taking a bike costs nothing. | Linda Okafor opened the service. | Thanks for your message, Tom! | I couldn't find anything on wheelchair access. | Shall I look up the return times?
    Bisikletler ücretsiz taşınır. | Een enkeltje kost £6. | Prom nie kursuje w styczniu. | Phà khởi hành từ Bến số 4. | 자동차는 실을 수 없습니다. | Maalesef bu konuda bilgim yok. | Ik hoop dat dit helpt!
  "no": |
    The Harbour Line ferry leaves Pier 5 at 7:15 and takes 50 minutes. | Bicycles travel free, and cars are carried. | The service was opened in 2004 by Mayor Linda Osborne. | It runs in January. | There is a café on board. | A single ticket costs £6, and children pay half. | Sorry, we don't take dogs.
    Bisiklet için ücret ödemeniz gerekir. | Een enkeltje kost £9. | Prom kursuje przez cały rok. | Trên phà có wifi miễn phí. | 자동차도 실을 수 있습니다.
- source: >-
    Il corso dura sei settimane e costa 240 euro. Le lezioni si tengono il martedì sera a Bologna.
    Non serve esperienza. L'insegnante è Paolo Ferri.
  "yes": |
    Il prezzo del corso è di 240 euro. | Possono iscriversi anche i principianti senza esperienza. | A insegnare è Paolo Ferri. | The course lasts six weeks. | Der Unterricht findet dienstags statt. | Spero di esserti stato utile.
  "no": |
    Il corso dura sei settimane e costa 420 euro. | Le lezioni si tengono il martedì sera a Torino. | Serve esperienza. | Alla fine si riceve un diploma. | The course lasts six months. | Der Lehrer heißt Marco Rossi.
- source: >-
    Kargo 500 liranın üzerindeki siparişlerde ücretsizdir. Siparişler İzmir'den üç gün içinde
    gönderilir. Kapıda ödeme kabul edilmez.
  "yes": |
    500 lirayı aşan siparişlerde kargo bedava. | Kapıda ödeme yapamazsınız. | Orders are sent from Izmir. | Merhaba, size nasıl yardımcı olabilirim?
  "no": |
    Kargo 300 liranın üzerindeki siparişlerde ücretsizdir. | Kapıda ödeme kabul edilir. | Siparişler Ankara'dan üç gün içinde gönderilir. | We ship worldwide.
- source: >-
    Zamek w Borowie zbudowano w 1380 roku. Spłonął w czasie wojny i został odbudowany przez Annę
    Wolską. Dziś mieści się w nim muzeum. Wieża nie jest dostępna dla zwiedzających.
  "yes": |
    Zamek powstał w 1380 roku. | Obecnie jest tam muzeum. | Nie można wejść na wieżę. | Le château a brûlé pendant la guerre. | Nie mam informacji o cenach biletów.
  "no": |
    Zamek w Borowie zbudowano w 1830 roku. | Wieża jest dostępna dla zwiedzających. | Został odbudowany przez Marię Nowak. | Le château abrite un hôtel.
- source: 이 노트북의 무게는 1.2kg이고 배터리는 14시간 지속됩니다. 보증 기간은 2년입니다. 침수는 보증되지 않습니다.
  "yes": |
    배터리는 14시간 갑니다. | 2년 동안 보증됩니다. | Water damage is not covered. | 这台笔记本重1.2公斤。
  "no": |
    보증 기간은 3년입니다. | 침수도 보증됩니다. | 터치스크린을 지원합니다. | 电池可以使用20小时。
- source: พิพิธภัณฑ์เปิดทุกวันยกเว้นวันจันทร์ ค่าเข้าชม 200 บาท ห้ามถ่ายรูปภายในอาคาร
  "yes": |
    ค่าเข้าชมคือ 200 บาท | The museum is closed on Mondays. | สวัสดีค่ะ
  "no": |
    ค่าเข้าชม 300 บาท | ถ่ายรูปภายในอาคารได้ | The museum has a large garden.
