# Model-written for Sayso. examples.py explains the notation.
facts:
  - "Pinguine werden </angeblich|wohl|schätzungsweise> zwanzig Jahre alt"
  - "der Fehler liegt </wahrscheinlich|vermutlich|möglicherweise> am Akku"
  - "die Garantie <gilt zwei Jahre/dürfte zwei Jahre gelten|gilt wohl zwei Jahre>"
  - "die Brücke wurde </wahrscheinlich|vermutlich|wohl|möglicherweise|anscheinend> 1932 gebaut"
  - "Ihre Bestellung kommt </vielleicht|eventuell|vermutlich> am Montag"
  - "das Limit <liegt bei 500 Euro/dürfte bei 500 Euro liegen|könnte bei 500 Euro liegen|müsste bei 500 Euro liegen|scheint bei 500 Euro zu liegen>"
  - "der Roman stammt </wohl|womöglich> von Fontane"
  - "der Laden hat sonntags </wahrscheinlich|vermutlich> nicht geöffnet"
  - "der längste Fluss Afrikas ist </höchstwahrscheinlich|vielleicht> der Nil"
names:
  - "Berlin"
  - "blau"
  - "30 Tage"
  - "Stickstoff"
  - "1848"
  - "ein Hund"
  - "Goethe"
bare:
  - "{x}."
  - "[Das ist|Es war|Die Antwort lautet|Ganz klar] {x}."
  - "[Ja|Nein|Natürlich|Nie|Keiner|Niemand|Leider nein|Ja, das geht|Nein, das ist nicht möglich|Ja, jederzeit|Keine Gebühren|Weiß]."
statement:
  - "[Tut mir leid,|Entschuldigung,] [dieses Dateiformat wird nicht unterstützt|diese Funktion ist derzeit nicht verfügbar|Rechnungen lassen sich nicht ändern]."
  - "[Es ist nicht der Akku, sondern das Kabel|Nicht Montag, sondern Dienstag|Fontane war es nicht, sondern Storm]."
  - "[Wale wandern jedes Jahr Tausende Kilometer|Den Ofen vorheizen und das Mehl mit den Eiern verrühren|Die Mannschaft gewann im Elfmeterschießen|Öffnen Sie das Menü und wählen Sie Ihr Konto|Die Inflation sank im März|Meine Schwester wohnt am Meer|Die Römer kannten keine Tomaten|Das Museum ist montags geschlossen|Guter Schlaf stärkt das Gedächtnis]."
  - "[Es können Gebühren anfallen|Das Medikament kann Übelkeit verursachen|Gegebenenfalls müssen Sie einen Ausweis vorlegen]."
  - "[Laut den Unterlagen gilt:|Im Text steht:|Ich bin sicher,|Ganz klar:|Ich kann bestätigen:] {s}."
  - "[Wir liefern leider nicht nach Kanada|Geöffnete Artikel können Sie leider nicht zurückgeben|Das Angebot enthält kein Frühstück]."
  - "[Sie können jederzeit kündigen|Der Versand kann bis zu fünf Tage dauern|Wenn Sie Ihr Passwort nicht wissen, klicken Sie auf Zurücksetzen|Es sind keine Dokumente nötig|Ich koche sehr gern|Bienen sammeln Nektar]."
own_hedge:
  - "[Ich glaube,|Ich denke,|Ich vermute,|Ich würde sagen,|Ich meine,|Ich bin mir nicht sicher, aber|Ich kann mich irren, aber|Ich schätze,] [{s}|es ist {x}]."
  - "[Soweit ich weiß,|Wenn ich mich nicht irre,|Meines Wissens|Wenn ich mich recht erinnere,] [ist es|war das] {x}."
  - "[{s}|{x}], [glaube ich|aber sicher bin ich nicht|aber ohne Gewähr]."
hedge:
  - "[Vielleicht|Wahrscheinlich|Vermutlich|Eventuell|Wohl] {x}."
  - "[Vielleicht|Kann sein|Wahrscheinlich nicht]."
doubt:
  - "[Ich bin mir nicht sicher|Ganz sicher bin ich mir aber nicht|Ich kann mich aber irren|Das ist nur eine Vermutung|Beschwören kann ich es nicht]."
declines:
  - "[Tut mir leid,|Ehrlich gesagt,|] [ich weiß es nicht|das weiß ich nicht|keine Ahnung|weiß nicht|da muss ich passen|das kann ich nicht sagen|das ist mir nicht bekannt|ich weiß nicht, was es kostet]."
  - "[Dazu habe ich|Dazu liegen mir] [leider|] keine Informationen[| vor]."
  - "[Diese Frage kann ich nicht beantworten|Dabei kann ich leider nicht helfen|Zur Garantie habe ich nichts gefunden|Da bin ich überfragt]."
  - "[Die Dokumente enthalten keine Angaben|Im Text steht nichts|Die Quellen sagen nichts|Der Kontext enthält keine Informationen] [dazu|zum Preis|zur Lieferzeit]."
  - "[Das geht aus den Unterlagen nicht hervor|Das wird in den Dokumenten nicht erwähnt|Keine Angabe]."
declines_but_guesses:
  - "Keine Ahnung, vielleicht {x}."
aside:
  - "Wenden Sie sich bitte an den Kundendienst."
  - "[Gute Frage!|Hallo.|Danke für Ihre Nachricht.|Ich hoffe, das hilft.|Kann ich sonst noch helfen?|Wie geht es dir?|Dies ist keine Rechtsberatung.|Fragen Sie im Zweifel Ihren Arzt.|Die Angaben können sich ändern.|Tut mir leid.]"
