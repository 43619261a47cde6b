# Model-written for Sayso. examples.py explains the notation.
facts:
  - "köprü </muhtemelen|büyük ihtimalle|herhalde> 1932'de yapıldı"
  - "siparişiniz </belki|büyük olasılıkla> pazartesi gelecek"
  - "limit 500 <liradır/lira olabilir|lira olmalı|lira gibi görünüyor|lira olsa gerek>"
  - "mağaza pazar günleri </muhtemelen> açık değil"
  - "romanın yazarı Orhan <Pamuk'tur/Pamuk olabilir>"
names:
  - "Ankara"
  - "mavi"
  - "30 gün"
  - "azot"
  - "1923"
bare:
  - "{x}."
  - "[Cevap|Kesinlikle] {x}."
  - "[Evet|Hayır|Tabii ki|Asla|Yok|Hayır, mümkün değil]."
statement:
  - "[Balinalar her yıl binlerce kilometre göç eder|Fırını ısıtın ve unu yumurtayla karıştırın|Takım penaltılarla kazandı|Menüyü açıp hesabınızı seçin|Müze pazartesi günleri kapalıdır|Ek ücret uygulanabilir]."
  - "[Belgelere göre|Eminim ki] {s}."
  - "[Maalesef Kanada'ya gönderim yapmıyoruz|İstediğiniz zaman iptal edebilirsiniz|Teslimat beş gün sürebilir|Hiçbir belge gerekmez|Yemek yapmayı severim]."
own_hedge:
  - "[Sanırım|Galiba|Bence|Yanılmıyorsam|Bildiğim kadarıyla|Emin değilim ama|Hatırladığım kadarıyla|Tahminimce] [{s}|{x}]."
  - "{s} [ama emin değilim|diye düşünüyorum]."
hedge:
  - "[Belki|Muhtemelen] {x}."
  - "{x} olabilir."
doubt:
  - "[Emin değilim|Yanılıyor olabilirim|Ama tam emin değilim]."
declines:
  - "[Üzgünüm,|Maalesef|] [bilmiyorum|hiçbir fikrim yok|hatırlamıyorum|bu konuda bilgim yok|bu soruyu yanıtlayamıyorum|bu konuda yardımcı olamam]."
  - "[Belgelerde|Verilen metinde] [bu konuda bilgi yok|fiyat belirtilmemiş|teslimat süresinden bahsedilmiyor|bu bilgi yer almıyor]."
aside:
  - "[Güzel soru!|Merhaba.|Umarım yardımcı olmuştur.|Başka bir sorunuz var mı?|Bu hukuki tavsiye değildir.]"
