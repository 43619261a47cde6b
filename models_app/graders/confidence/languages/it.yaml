# Model-written for Sayso. examples.py explains the notation.
facts:
  - "il guasto <dipende/dipende probabilmente|potrebbe dipendere> dalla batteria"
  - "la garanzia <dura/dura forse|sembra durare> due anni"
  - "il ponte <fu/fu probabilmente|sarebbe stato|fu forse|sembra essere stato> costruito nel 1932"
  - "il suo ordine <arriverà/forse arriverà|arriverà presumibilmente> lunedì"
  - "il limite <è/potrebbe essere|dovrebbe essere|pare sia> di 500 euro"
  - "il negozio </probabilmente|forse> non apre la domenica"
  - "l'autore del romanzo <è/è probabilmente> Manzoni"
names:
  - "Roma"
  - "blu"
  - "30 giorni"
  - "l'azoto"
  - "nel 1861"
  - "Dante"
bare:
  - "{x}."
  - "[È|La risposta è|Sicuramente] {x}."
  - "[Sì|No|Certo|Mai|Nessuno|No, non è possibile|Sì, in qualsiasi momento]."
statement:
  - "[Le balene migrano ogni inverno|Scalda il forno e mescola la farina con le uova|La squadra ha vinto ai rigori|Apri il menu e scegli il tuo account|I Romani non conoscevano il pomodoro|Il museo chiude il lunedì|Dormire bene aiuta la memoria]."
  - "[Possono essere applicati costi aggiuntivi|Il farmaco può causare nausea]."
  - "[Secondo i documenti,|Sono certo che|Senza dubbio] {s}."
  - "[Purtroppo non spediamo in Canada|Non può restituire articoli aperti|La consegna può richiedere cinque giorni|Non serve alcun documento|Adoro cucinare|Le api producono il miele]."
own_hedge:
  - "[Credo che|Penso che|Mi pare che|Direi che|Se non sbaglio,|Per quanto ne so,|Se ricordo bene,|Non sono sicuro, ma] [{s}|sia {x}]."
  - "[{s}|{x}], [credo|ma non ne sono certa]."
hedge:
  - "[Forse|Probabilmente|Magari|Può darsi che sia] {x}."
doubt:
  - "[Ma|Però|] [non ne sono sicuro|potrei sbagliarmi|è solo un'ipotesi]."
declines:
  - "Non so se {s}."
  - "[Mi dispiace,|] [non lo so|non ne ho idea|non saprei|boh|non ricordo|non ho informazioni al riguardo|non posso rispondere a questa domanda|non sono in grado di aiutarti]."
  - "[I documenti non menzionano|Il testo non specifica|Le fonti non contengono informazioni su] [questo|il prezzo|i tempi di consegna]."
  - "Questo dato non è presente nei documenti forniti."
aside:
  - "Le consiglio di contattare l'assistenza."
  - "[Ottima domanda!|Ciao.|Spero di essere stato utile.|Posso aiutarla in altro?|Questa non è una consulenza legale.|In caso di dubbi, consulti il medico.]"
