<lexelt item="bank.n">
<sense id="bank%1:17:00::" synset="bank" gloss="the land along a river or stream"/>
<sense id="bank%1:14:00::" synset="bank" gloss="a firm that keeps money and gives a loan"/>
</lexelt>
<lexelt item="bass.n">
<sense id="bass%1:05:00::" synset="bass" gloss="a fish that lives in a lake"/>
<sense id="bass%1:06:00::" synset="bass" gloss="a guitar that plays low music in a band"/>
</lexelt>
<lexelt item="plant.n">
<sense id="plant%1:20:00::" synset="plant" gloss="a living thing with a root and a leaf in a garden"/>
<sense id="plant%1:06:00::" synset="plant" gloss="a factory where a worker makes a car"/>
</lexelt>
<lexelt item="crane.n">
<sense id="crane%1:05:00::" synset="crane" gloss="a bird with a long wing that nests in a marsh"/>
<sense id="crane%1:06:00::" synset="crane" gloss="a machine that lifts a beam on a cable"/>
</lexelt>
