# Model-written sources, each with sentences that it backs (`yes`) and that it does not (`no`).
# `build` fits on them beside people's labels, which are English and have few plain denials.
# A line holds several sentences, parted by " | ".
- source: >-
    Returns. Items can be returned within 30 days of delivery if they are unused. Sale items cannot
    be returned. Refunds go to the original card and take 5 to 7 working days. Return shipping costs
    $4.50, but members pay nothing. Our warehouse in Leeds checks each parcel.
  "yes": |
    You have 30 days to send back an unused item. | We don't take back items bought on sale. | Your money arrives within five to seven working days. | Members don't pay for return shipping. | Sending it back costs $4.5 unless you are a member. | Parcels are inspected in Leeds. | The refund is paid to the card you used.
    Unbenutzte Artikel können innerhalb von 30 Tagen zurückgegeben werden. | Les articles soldés ne peuvent pas être retournés. | El reembolso tarda de 5 a 7 días hábiles. | 会员退货免运费。 | 返金は元のカードに行われます。 | Посылки проверяют на складе в Лидсе. | बिना इस्तेमाल की चीज़ें 30 दिनों में लौटाई जा सकती हैं।
  "no": |
    Items cannot be returned within 30 days of delivery. | Items can be returned within 60 days of delivery if they are unused. | Sale items can be returned. | Our warehouse in Bristol checks each parcel. | Return shipping costs $5.40, but members pay nothing. | Refunds go to the original card and come with a 10% voucher. | You can also return items in any shop. | Gift cards never expire. | Refunds go to the original card, and you get a confirmation by text message.
    Artikel können innerhalb von 14 Tagen zurückgegeben werden. | Les articles soldés peuvent être retournés. | El reembolso se paga en efectivo. | 会员退货需要支付运费。 | 店舗でも返品できます。 | Посылки проверяют на складе в Манчестере. | सामान वापस करने पर उपहार मिलता है।
- source: >-
    Ada Brandt (1871–1944) was a Danish chemist. She studied in Zurich under Otto Keller and in 1903
    became the first woman to head a laboratory in Aarhus. She is best known for a method of
    measuring fat in milk. She never married. Her brother Niels was a painter.
  "yes": |
    Ada Brandt was born in 1871. | Brandt, a chemist from Denmark, devised a way to measure milk fat. | Otto Keller taught her in Zurich. | She had a brother who painted. | No woman had led a laboratory in Aarhus before her. | She died in 1944 and was unmarried.
    Ada Brandt war eine dänische Chemikerin. | Elle a étudié à Zurich. | Seu irmão era pintor. | 她以测量牛奶脂肪的方法而闻名。 | لم تتزوج قط.
  "no": |
    Ada Brandt was born in 1944. | Ada Brandt was a Swedish chemist. | She studied in Zurich under Otto Meyer. | Otto Keller studied under her. | She won a national prize for her method of measuring fat in milk. | Her brother Lars was a painter. | She died of pneumonia in 1944. | Ada Brandt was a Danish chemist who was born in Odense. | Her method changed dairy farming all over Europe.
    Ada Brandt war eine dänische Malerin. | Elle a étudié à Vienne. | Ela teve três filhos. | 她在1913年成为实验室负责人。 | حصلت على جائزة نوبل.
- source: >-
    Der Tarif Basis kostet 9,99 Euro im Monat und enthält 10 GB Datenvolumen. Der Tarif Plus kostet
    19,99 Euro und enthält 40 GB. Die Kündigungsfrist beträgt einen Monat. Anrufe in die Schweiz sind
    nicht enthalten. Die Hotline ist von Montag bis Freitag erreichbar.
  "yes": |
    Für 9,99 Euro monatlich bekommen Sie 10 GB. | Plus bietet 40 GB. | Sie können mit einer Frist von einem Monat kündigen. | Telefonate in die Schweiz gehören nicht zum Tarif. | Werktags erreichen Sie die Hotline.
    The Basis plan costs 9.99 euros a month. | Calls to Switzerland are not included. | The notice period is one month. | Le forfait Plus comprend 40 Go. | La línea de atención funciona de lunes a viernes.
  "no": |
    Der Tarif Basis kostet 19,99 Euro im Monat. | Der Tarif Plus enthält 50 GB. | Anrufe in die Schweiz sind enthalten. | Anrufe in die Türkei sind nicht enthalten. | Studenten erhalten einen Rabatt. | Der Tarif Plus kostet 19,99 Euro und enthält ein neues Handy.
    The Basis plan costs 7.99 euros a month. | Calls to Switzerland are included. | The router is free. | Le forfait Plus comprend la télévision. | La línea de atención funciona todos los días.
- source: >-
    Le lac de Varenne se trouve à 1 200 mètres d'altitude. Il a été créé en 1956 par un barrage sur
    la Loue. La baignade y est interdite, mais la pêche est autorisée de mai à septembre. En hiver,
    la température descend à -8 degrés.
  "yes": |
    Ce lac artificiel date de 1956. | On ne peut pas s'y baigner. | Vous pouvez y pêcher entre mai et septembre. | Il est situé à 1200 mètres d'altitude. | Il peut faire -8 degrés en hiver.
    The lake was formed by a dam in 1956. | Swimming is forbidden. | Angeln ist von Mai bis September erlaubt. | この湖は標高1200メートルにあります。
  "no": |
    Il a été créé en 1965 par un barrage sur la Loue. | La baignade y est autorisée. | En hiver, la température descend à 8 degrés. | Il a été créé par un barrage sur le Doubs. | C'est le lac le plus profond de la région. | La pêche est autorisée de mai à septembre et attire des milliers de touristes.
    The lake was formed by a glacier. | Swimming is allowed in summer. | Man kann dort Boote mieten. | この湖は標高2100メートルにあります。
- source: >-
    Los adultos pueden tomar un comprimido de 500 mg cada ocho horas. No debe darse a menores de 12
    años. Los efectos secundarios más comunes son náuseas y mareo. El medicamento se guarda a
    temperatura ambiente y se vende sin receta.
  "yes": |
    La dosis para adultos es de 500 mg cada 8 horas. | No es apto para niños de menos de 12 años. | Puede causar náuseas. | No hace falta receta para comprarlo.
    Adults may take one tablet every eight hours. | It can make you dizzy. | Il est vendu sans ordonnance. | Детям младше 12 лет его давать нельзя.
  "no": |
    Los adultos pueden tomar un comprimido de 500 mg cada cuatro horas. | Debe darse a menores de 12 años. | Los efectos secundarios más comunes son náuseas, mareo e insomnio. | Es seguro durante el embarazo. | Se guarda en la nevera.
    Adults may take two tablets every eight hours. | It should be taken with food. | Il faut une ordonnance. | Он помогает при кашле.
- source: 青山图书馆建于1987年，藏书约五十万册。图书馆每周一闭馆，其余时间从上午9点开放到晚上8点。读者每次最多可借10本书，借期为30天。馆内不允许饮食。现任馆长是李明。
  "yes": |
    这座图书馆是1987年建成的。 | 周一不开门。 | 一次最多能借10本。 | 在馆里不能吃东西。 | 李明担任馆长。
    The library is closed on Mondays. | You can borrow up to 10 books at a time. | Die Bibliothek wurde 1987 gebaut. | 館内での飲食は禁止されています。
  "no": |
    青山图书馆建于1978年。 | 图书馆每周二闭馆。 | 馆内允许饮食。 | 现任馆长是王强。 | 图书馆提供免费停车位。 | 借期为30天，逾期每天罚款一元。
    The library is open every day. | You can borrow up to 20 books at a time. | Die Bibliothek hat ein Café. | 館内には無料のWi-Fiがあります。
- source: 当ホテルのチェックインは15時、チェックアウトは11時です。朝食は1階のレストランで提供され、料金は1,800円です。ペットの同伴はできません。京都駅から徒歩5分です。
  "yes": |
    15時からチェックインできます。 | 朝食は1800円です。 | ペットを連れて泊まることはできません。 | 京都駅から歩いて5分の場所にあります。
    Check-out is at 11. | Pets are not allowed. | 早餐在一楼餐厅供应。
  "no": |
    チェックアウトは12時です。 | 朝食は無料です。 | ペットの同伴ができます。 | 大阪駅から徒歩5分です。 | 屋上に温泉があります。
    Breakfast costs 2,800 yen. | The hotel has a pool. | 可以带宠物入住。
- source: >-
    सूरजगढ़ का किला 1642 में राजा मानसिंह ने बनवाया था। यह लाल पत्थर से बना है और इसमें सात दरवाज़े हैं।
    किला सोमवार को बंद रहता है। प्रवेश शुल्क 50 रुपये है, लेकिन बच्चों के लिए प्रवेश निःशुल्क है।
  "yes": |
    इस किले का निर्माण राजा मानसिंह ने करवाया। | किले में सात द्वार हैं। | बच्चों को टिकट के पैसे नहीं देने पड़ते। | सोमवार को किला नहीं खुलता।
    The fort was built in 1642. | It is made of red stone. | Entry costs 50 rupees.
  "no": |
    सूरजगढ़ का किला 1742 में बनवाया गया था। | यह किला राजा जयसिंह ने बनवाया था। | किला सोमवार को बंद नहीं रहता है। | यह लाल पत्थर से बना है और विश्व धरोहर स्थल है। | यहाँ हर साल मेला लगता है।
    The fort is made of white marble. | Children pay 50 rupees. | The fort was captured by the British.
- source: >-
    يفتح البنك أبوابه من الأحد إلى الخميس. لفتح حساب تحتاج إلى جواز سفر وإثبات عنوان. لا توجد رسوم
    شهرية على حساب التوفير. الحد اليومي للسحب هو 5000 درهم.
  "yes": |
    يلزم جواز سفر لفتح الحساب. | حساب التوفير بلا رسوم شهرية. | يمكنك سحب 5000 درهم في اليوم كحد أقصى.
    The bank is open from Sunday to Thursday. | Il faut un passeport pour ouvrir un compte.
  "no": |
    الحد اليومي للسحب هو 8000 درهم. | توجد رسوم شهرية على حساب التوفير. | يقدم البنك قروضًا بدون فوائد.
    The bank is open on Saturdays. | La carte de crédit est gratuite.
- source: >-
    Приложение работает на Android 10 и новее. Версии для iPhone пока нет. Чтобы сбросить пароль,
    откройте «Настройки» и выберите «Безопасность». Бесплатно можно хранить до 5 ГБ файлов.
  "yes": |
    Нужен Android 10 или более новый. | На iPhone приложение недоступно. | Пароль сбрасывается в разделе «Безопасность». | Бесплатный объём составляет 5 ГБ.
    There is no iPhone version yet. | You can store up to 5 GB for free.
  "no": |
    Приложение работает на Android 8 и новее. | Версия для iPhone уже есть. | Чтобы сбросить пароль, откройте «Профиль» и выберите «Почта». | Все файлы шифруются.
    You can store up to 15 GB for free. | The app also runs on Windows.
- source: >-
    Backups run every night at 02:00 UTC and are kept for 14 days. To restore one, open the console,
    choose Storage and click Restore. Restoring overwrites the current database. The Team plan allows
    5 users and the Business plan allows 50. Orion acquired Vega in 2019. Revenue rose by 12% that year.
  "yes": |
    A backup is made nightly. | Backups are stored for two weeks. | Go to Storage in the console and press Restore. | Be careful: a restore replaces your current data. | Up to 50 people can use the Business plan. | Vega was bought by Orion. | According to the documents, revenue grew 12% in 2019. | I think backups are kept for 14 days. | Yes, you can restore a backup from the console.
  "no": |
    Backups run every hour. | Backups are kept for 41 days. | Restoring does not overwrite the current database. | The Team plan allows 50 users. | Vega acquired Orion in 2019. | Revenue fell by 12% that year. | Backups run every night and are encrypted with AES-256. | Restoring usually takes a few minutes. | Orion acquired Vega in 2019 for $3 billion. | Revenue rose by 12% that year because of strong demand in Asia. | The Business plan allows 50 users and includes priority support.
