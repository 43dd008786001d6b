<?xml version="1.0" encoding="UTF-8"?>
<corpus lang="en">
<lexelt item="bank.n">
<instance id="bank.3"><answer senseid="bank%1:17:00::"/><context>The boat reached the river <head>bank</head> near the water .</context></instance>
<instance id="bank.4"><answer senseid="bank%1:14:00::"/><context>She paid money to the <head>bank</head> with her account .</context></instance>
<instance id="bank.5"><answer senseid="bank%1:17:00::"/><context>The boat reached the river <head>bank</head> beside the stream .</context></instance>
<instance id="bank.6"><answer senseid="bank%1:14:00::"/><context>She paid money to the <head>bank</head> in cash .</context></instance>
<instance id="bank.9"><answer senseid="bank%1:17:00::"/><context>The boat reached the river <head>bank</head> along the river .</context></instance>
<instance id="bank.10"><answer senseid="bank%1:14:00::"/><context>She paid money to the <head>bank</head> with a cheque .</context></instance>
<instance id="bank.11"><answer senseid="bank%1:17:00::"/><context>The boat reached the river <head>bank</head> by the stream .</context></instance>
<instance id="bank.12"><answer senseid="bank%1:14:00::"/><context>She paid money to the <head>bank</head> for his account .</context></instance>
<instance id="bank.13"><answer senseid="bank%1:17:00::"/><context>We fished from the river <head>bank</head> of the river .</context></instance>
<instance id="bank.14"><answer senseid="bank%1:14:00::"/><context>He owes money to the <head>bank</head> for a loan .</context></instance>
<instance id="bank.15"><answer senseid="bank%1:17:00::"/><context>We fished from the river <head>bank</head> near the water .</context></instance>
<instance id="bank.16"><answer senseid="bank%1:14:00::"/><context>He owes money to the <head>bank</head> with her account .</context></instance>
<instance id="bank.19"><answer senseid="bank%1:17:00::"/><context>We fished from the river <head>bank</head> above the water .</context></instance>
<instance id="bank.20"><answer senseid="bank%1:14:00::"/><context>He owes money to the <head>bank</head> for more money .</context></instance>
<instance id="bank.21"><answer senseid="bank%1:17:00::"/><context>We fished from the river <head>bank</head> along the river .</context></instance>
<instance id="bank.22"><answer senseid="bank%1:14:00::"/><context>He owes money to the <head>bank</head> with a cheque .</context></instance>
<instance id="bank.25"><answer senseid="bank%1:17:00::"/><context>Reeds hide the stream <head>bank</head> of the river .</context></instance>
<instance id="bank.26"><answer senseid="bank%1:14:00::"/><context>I got a loan from the <head>bank</head> for a loan .</context></instance>
<instance id="bank.29"><answer senseid="bank%1:17:00::"/><context>Reeds hide the stream <head>bank</head> beside the stream .</context></instance>
<instance id="bank.30"><answer senseid="bank%1:14:00::"/><context>I got a loan from the <head>bank</head> in cash .</context></instance>
<instance id="bank.31"><answer senseid="bank%1:17:00::"/><context>Reeds hide the stream <head>bank</head> above the water .</context></instance>
<instance id="bank.32"><answer senseid="bank%1:14:00::"/><context>I got a loan from the <head>bank</head> for more money .</context></instance>
<instance id="bank.35"><answer senseid="bank%1:17:00::"/><context>Reeds hide the stream <head>bank</head> by the stream .</context></instance>
<instance id="bank.36"><answer senseid="bank%1:14:00::"/><context>I got a loan from the <head>bank</head> for his account .</context></instance>
<instance id="bank.39"><answer senseid="bank%1:17:00::"/><context>An otter left the river <head>bank</head> near the water .</context></instance>
<instance id="bank.40"><answer senseid="bank%1:14:00::"/><context>We took cash from the <head>bank</head> with her account .</context></instance>
<instance id="bank.41"><answer senseid="bank%1:17:00::"/><context>An otter left the river <head>bank</head> beside the stream .</context></instance>
<instance id="bank.42"><answer senseid="bank%1:14:00::"/><context>We took cash from the <head>bank</head> in cash .</context></instance>
<instance id="bank.45"><answer senseid="bank%1:17:00::"/><context>An otter left the river <head>bank</head> along the river .</context></instance>
<instance id="bank.46"><answer senseid="bank%1:14:00::"/><context>We took cash from the <head>bank</head> with a cheque .</context></instance>
<instance id="bank.47"><answer senseid="bank%1:17:00::"/><context>An otter left the river <head>bank</head> by the stream .</context></instance>
<instance id="bank.48"><answer senseid="bank%1:14:00::"/><context>We took cash from the <head>bank</head> for his account .</context></instance>
<instance id="bank.49"><answer senseid="bank%1:17:00::"/><context>Mud covers the stream <head>bank</head> of the river .</context></instance>
<instance id="bank.50"><answer senseid="bank%1:14:00::"/><context>They sent money to the <head>bank</head> for a loan .</context></instance>
<instance id="bank.51"><answer senseid="bank%1:17:00::"/><context>Mud covers the stream <head>bank</head> near the water .</context></instance>
<instance id="bank.52"><answer senseid="bank%1:14:00::"/><context>They sent money to the <head>bank</head> with her account .</context></instance>
<instance id="bank.55"><answer senseid="bank%1:17:00::"/><context>Mud covers the stream <head>bank</head> above the water .</context></instance>
<instance id="bank.56"><answer senseid="bank%1:14:00::"/><context>They sent money to the <head>bank</head> for more money .</context></instance>
<instance id="bank.57"><answer senseid="bank%1:17:00::"/><context>Mud covers the stream <head>bank</head> along the river .</context></instance>
<instance id="bank.58"><answer senseid="bank%1:14:00::"/><context>They sent money to the <head>bank</head> with a cheque .</context></instance>
<instance id="bank.61"><answer senseid="bank%1:17:00::"/><context>The boat passed the stream <head>bank</head> of the river .</context></instance>
<instance id="bank.62"><answer senseid="bank%1:14:00::"/><context>A loan came from the <head>bank</head> for a loan .</context></instance>
<instance id="bank.65"><answer senseid="bank%1:17:00::"/><context>The boat passed the stream <head>bank</head> beside the stream .</context></instance>
<instance id="bank.66"><answer senseid="bank%1:14:00::"/><context>A loan came from the <head>bank</head> in cash .</context></instance>
<instance id="bank.67"><answer senseid="bank%1:17:00::"/><context>The boat passed the stream <head>bank</head> above the water .</context></instance>
<instance id="bank.68"><answer senseid="bank%1:14:00::"/><context>A loan came from the <head>bank</head> for more money .</context></instance>
<instance id="bank.71"><answer senseid="bank%1:17:00::"/><context>The boat passed the stream <head>bank</head> by the stream .</context></instance>
<instance id="bank.72"><answer senseid="bank%1:14:00::"/><context>A loan came from the <head>bank</head> for his account .</context></instance>
</lexelt>
<lexelt item="bass.n">
<instance id="bass.3"><answer senseid="bass%1:05:00::"/><context>He caught a lake <head>bass</head> with fish bait .</context></instance>
<instance id="bass.4"><answer senseid="bass%1:06:00::"/><context>She plays the jazz <head>bass</head> on the stage .</context></instance>
<instance id="bass.5"><answer senseid="bass%1:05:00::"/><context>He caught a lake <head>bass</head> for dinner .</context></instance>
<instance id="bass.6"><answer senseid="bass%1:06:00::"/><context>She plays the jazz <head>bass</head> for the song .</context></instance>
<instance id="bass.9"><answer senseid="bass%1:05:00::"/><context>He caught a lake <head>bass</head> with a net .</context></instance>
<instance id="bass.10"><answer senseid="bass%1:06:00::"/><context>She plays the jazz <head>bass</head> in the concert .</context></instance>
<instance id="bass.11"><answer senseid="bass%1:05:00::"/><context>He caught a lake <head>bass</head> among the fish .</context></instance>
<instance id="bass.12"><answer senseid="bass%1:06:00::"/><context>She plays the jazz <head>bass</head> to the music .</context></instance>
<instance id="bass.13"><answer senseid="bass%1:05:00::"/><context>We grilled a fresh <head>bass</head> in the lake .</context></instance>
<instance id="bass.14"><answer senseid="bass%1:06:00::"/><context>He tuned the electric <head>bass</head> in a band .</context></instance>
<instance id="bass.15"><answer senseid="bass%1:05:00::"/><context>We grilled a fresh <head>bass</head> with fish bait .</context></instance>
<instance id="bass.16"><answer senseid="bass%1:06:00::"/><context>He tuned the electric <head>bass</head> on the stage .</context></instance>
<instance id="bass.19"><answer senseid="bass%1:05:00::"/><context>We grilled a fresh <head>bass</head> from the lake .</context></instance>
<instance id="bass.20"><answer senseid="bass%1:06:00::"/><context>He tuned the electric <head>bass</head> with the guitar .</context></instance>
<instance id="bass.21"><answer senseid="bass%1:05:00::"/><context>We grilled a fresh <head>bass</head> with a net .</context></instance>
<instance id="bass.22"><answer senseid="bass%1:06:00::"/><context>He tuned the electric <head>bass</head> in the concert .</context></instance>
<instance id="bass.25"><answer senseid="bass%1:05:00::"/><context>She caught a fresh <head>bass</head> in the lake .</context></instance>
<instance id="bass.26"><answer senseid="bass%1:06:00::"/><context>The band needs a jazz <head>bass</head> in a band .</context></instance>
<instance id="bass.29"><answer senseid="bass%1:05:00::"/><context>She caught a fresh <head>bass</head> for dinner .</context></instance>
<instance id="bass.30"><answer senseid="bass%1:06:00::"/><context>The band needs a jazz <head>bass</head> for the song .</context></instance>
<instance id="bass.31"><answer senseid="bass%1:05:00::"/><context>She caught a fresh <head>bass</head> from the lake .</context></instance>
<instance id="bass.32"><answer senseid="bass%1:06:00::"/><context>The band needs a jazz <head>bass</head> with the guitar .</context></instance>
<instance id="bass.35"><answer senseid="bass%1:05:00::"/><context>She caught a fresh <head>bass</head> among the fish .</context></instance>
<instance id="bass.36"><answer senseid="bass%1:06:00::"/><context>The band needs a jazz <head>bass</head> to the music .</context></instance>
<instance id="bass.39"><answer senseid="bass%1:05:00::"/><context>The net held a lake <head>bass</head> with fish bait .</context></instance>
<instance id="bass.40"><answer senseid="bass%1:06:00::"/><context>I play the electric <head>bass</head> on the stage .</context></instance>
<instance id="bass.41"><answer senseid="bass%1:05:00::"/><context>The net held a lake <head>bass</head> for dinner .</context></instance>
<instance id="bass.42"><answer senseid="bass%1:06:00::"/><context>I play the electric <head>bass</head> for the song .</context></instance>
<instance id="bass.45"><answer senseid="bass%1:05:00::"/><context>The net held a lake <head>bass</head> with a net .</context></instance>
<instance id="bass.46"><answer senseid="bass%1:06:00::"/><context>I play the electric <head>bass</head> in the concert .</context></instance>
<instance id="bass.47"><answer senseid="bass%1:05:00::"/><context>The net held a lake <head>bass</head> among the fish .</context></instance>
<instance id="bass.48"><answer senseid="bass%1:06:00::"/><context>I play the electric <head>bass</head> to the music .</context></instance>
<instance id="bass.49"><answer senseid="bass%1:05:00::"/><context>They grilled a large <head>bass</head> in the lake .</context></instance>
<instance id="bass.50"><answer senseid="bass%1:06:00::"/><context>We heard the jazz <head>bass</head> in a band .</context></instance>
<instance id="bass.51"><answer senseid="bass%1:05:00::"/><context>They grilled a large <head>bass</head> with fish bait .</context></instance>
<instance id="bass.52"><answer senseid="bass%1:06:00::"/><context>We heard the jazz <head>bass</head> on the stage .</context></instance>
<instance id="bass.55"><answer senseid="bass%1:05:00::"/><context>They grilled a large <head>bass</head> from the lake .</context></instance>
<instance id="bass.56"><answer senseid="bass%1:06:00::"/><context>We heard the jazz <head>bass</head> with the guitar .</context></instance>
<instance id="bass.57"><answer senseid="bass%1:05:00::"/><context>They grilled a large <head>bass</head> with a net .</context></instance>
<instance id="bass.58"><answer senseid="bass%1:06:00::"/><context>We heard the jazz <head>bass</head> in the concert .</context></instance>
<instance id="bass.61"><answer senseid="bass%1:05:00::"/><context>I caught a large <head>bass</head> in the lake .</context></instance>
<instance id="bass.62"><answer senseid="bass%1:06:00::"/><context>They tuned the band <head>bass</head> in a band .</context></instance>
<instance id="bass.65"><answer senseid="bass%1:05:00::"/><context>I caught a large <head>bass</head> for dinner .</context></instance>
<instance id="bass.66"><answer senseid="bass%1:06:00::"/><context>They tuned the band <head>bass</head> for the song .</context></instance>
<instance id="bass.67"><answer senseid="bass%1:05:00::"/><context>I caught a large <head>bass</head> from the lake .</context></instance>
<instance id="bass.68"><answer senseid="bass%1:06:00::"/><context>They tuned the band <head>bass</head> with the guitar .</context></instance>
<instance id="bass.71"><answer senseid="bass%1:05:00::"/><context>I caught a large <head>bass</head> among the fish .</context></instance>
<instance id="bass.72"><answer senseid="bass%1:06:00::"/><context>They tuned the band <head>bass</head> to the music .</context></instance>
</lexelt>
<lexelt item="plant.n">
<instance id="plant.3"><answer senseid="plant%1:20:00::"/><context>We watered the garden <head>plant</head> from a seed .</context></instance>
<instance id="plant.4"><answer senseid="plant%1:06:00::"/><context>Workers left the car <head>plant</head> with its machines .</context></instance>
<instance id="plant.5"><answer senseid="plant%1:20:00::"/><context>We watered the garden <head>plant</head> in dark soil .</context></instance>
<instance id="plant.6"><answer senseid="plant%1:06:00::"/><context>Workers left the car <head>plant</head> during the shift .</context></instance>
<instance id="plant.9"><answer senseid="plant%1:20:00::"/><context>We watered the garden <head>plant</head> by its root .</context></instance>
<instance id="plant.10"><answer senseid="plant%1:06:00::"/><context>Workers left the car <head>plant</head> and its workers .</context></instance>
<instance id="plant.11"><answer senseid="plant%1:20:00::"/><context>We watered the garden <head>plant</head> in a pot .</context></instance>
<instance id="plant.12"><answer senseid="plant%1:06:00::"/><context>Workers left the car <head>plant</head> for the company .</context></instance>
<instance id="plant.13"><answer senseid="plant%1:20:00::"/><context>She grew a green <head>plant</head> in the garden .</context></instance>
<instance id="plant.14"><answer senseid="plant%1:06:00::"/><context>The company shut the steel <head>plant</head> after the strike .</context></instance>
<instance id="plant.15"><answer senseid="plant%1:20:00::"/><context>She grew a green <head>plant</head> from a seed .</context></instance>
<instance id="plant.16"><answer senseid="plant%1:06:00::"/><context>The company shut the steel <head>plant</head> with its machines .</context></instance>
<instance id="plant.19"><answer senseid="plant%1:20:00::"/><context>She grew a green <head>plant</head> with one leaf .</context></instance>
<instance id="plant.20"><answer senseid="plant%1:06:00::"/><context>The company shut the steel <head>plant</head> near the factory .</context></instance>
<instance id="plant.21"><answer senseid="plant%1:20:00::"/><context>She grew a green <head>plant</head> by its root .</context></instance>
<instance id="plant.22"><answer senseid="plant%1:06:00::"/><context>The company shut the steel <head>plant</head> and its workers .</context></instance>
<instance id="plant.25"><answer senseid="plant%1:20:00::"/><context>Frost killed the garden <head>plant</head> in the garden .</context></instance>
<instance id="plant.26"><answer senseid="plant%1:06:00::"/><context>She manages the car <head>plant</head> after the strike .</context></instance>
<instance id="plant.29"><answer senseid="plant%1:20:00::"/><context>Frost killed the garden <head>plant</head> in dark soil .</context></instance>
<instance id="plant.30"><answer senseid="plant%1:06:00::"/><context>She manages the car <head>plant</head> during the shift .</context></instance>
<instance id="plant.31"><answer senseid="plant%1:20:00::"/><context>Frost killed the garden <head>plant</head> with one leaf .</context></instance>
<instance id="plant.32"><answer senseid="plant%1:06:00::"/><context>She manages the car <head>plant</head> near the factory .</context></instance>
<instance id="plant.35"><answer senseid="plant%1:20:00::"/><context>Frost killed the garden <head>plant</head> in a pot .</context></instance>
<instance id="plant.36"><answer senseid="plant%1:06:00::"/><context>She manages the car <head>plant</head> for the company .</context></instance>
<instance id="plant.39"><answer senseid="plant%1:20:00::"/><context>He potted a green <head>plant</head> from a seed .</context></instance>
<instance id="plant.40"><answer senseid="plant%1:06:00::"/><context>Workers built the steel <head>plant</head> with its machines .</context></instance>
<instance id="plant.41"><answer senseid="plant%1:20:00::"/><context>He potted a green <head>plant</head> in dark soil .</context></instance>
<instance id="plant.42"><answer senseid="plant%1:06:00::"/><context>Workers built the steel <head>plant</head> during the shift .</context></instance>
<instance id="plant.45"><answer senseid="plant%1:20:00::"/><context>He potted a green <head>plant</head> by its root .</context></instance>
<instance id="plant.46"><answer senseid="plant%1:06:00::"/><context>Workers built the steel <head>plant</head> and its workers .</context></instance>
<instance id="plant.47"><answer senseid="plant%1:20:00::"/><context>He potted a green <head>plant</head> in a pot .</context></instance>
<instance id="plant.48"><answer senseid="plant%1:06:00::"/><context>Workers built the steel <head>plant</head> for the company .</context></instance>
<instance id="plant.49"><answer senseid="plant%1:20:00::"/><context>Bees visit the garden <head>plant</head> in the garden .</context></instance>
<instance id="plant.50"><answer senseid="plant%1:06:00::"/><context>He inspected the power <head>plant</head> after the strike .</context></instance>
<instance id="plant.51"><answer senseid="plant%1:20:00::"/><context>Bees visit the garden <head>plant</head> from a seed .</context></instance>
<instance id="plant.52"><answer senseid="plant%1:06:00::"/><context>He inspected the power <head>plant</head> with its machines .</context></instance>
<instance id="plant.55"><answer senseid="plant%1:20:00::"/><context>Bees visit the garden <head>plant</head> with one leaf .</context></instance>
<instance id="plant.56"><answer senseid="plant%1:06:00::"/><context>He inspected the power <head>plant</head> near the factory .</context></instance>
<instance id="plant.57"><answer senseid="plant%1:20:00::"/><context>Bees visit the garden <head>plant</head> by its root .</context></instance>
<instance id="plant.58"><answer senseid="plant%1:06:00::"/><context>He inspected the power <head>plant</head> and its workers .</context></instance>
<instance id="plant.61"><answer senseid="plant%1:20:00::"/><context>I watered a green <head>plant</head> in the garden .</context></instance>
<instance id="plant.62"><answer senseid="plant%1:06:00::"/><context>The company sold the power <head>plant</head> after the strike .</context></instance>
<instance id="plant.65"><answer senseid="plant%1:20:00::"/><context>I watered a green <head>plant</head> in dark soil .</context></instance>
<instance id="plant.66"><answer senseid="plant%1:06:00::"/><context>The company sold the power <head>plant</head> during the shift .</context></instance>
<instance id="plant.67"><answer senseid="plant%1:20:00::"/><context>I watered a green <head>plant</head> with one leaf .</context></instance>
<instance id="plant.68"><answer senseid="plant%1:06:00::"/><context>The company sold the power <head>plant</head> near the factory .</context></instance>
<instance id="plant.71"><answer senseid="plant%1:20:00::"/><context>I watered a green <head>plant</head> in a pot .</context></instance>
<instance id="plant.72"><answer senseid="plant%1:06:00::"/><context>The company sold the power <head>plant</head> for the company .</context></instance>
</lexelt>
<lexelt item="crane.n">
<instance id="crane.3"><answer senseid="crane%1:05:00::"/><context>We watched a wild <head>crane</head> on its nest .</context></instance>
<instance id="crane.4"><answer senseid="crane%1:06:00::"/><context>The crew rented a tower <head>crane</head> with a cable .</context></instance>
<instance id="crane.5"><answer senseid="crane%1:05:00::"/><context>We watched a wild <head>crane</head> in flight .</context></instance>
<instance id="crane.6"><answer senseid="crane%1:06:00::"/><context>The crew rented a tower <head>crane</head> at the site .</context></instance>
<instance id="crane.9"><answer senseid="crane%1:05:00::"/><context>We watched a wild <head>crane</head> among the birds .</context></instance>
<instance id="crane.10"><answer senseid="crane%1:06:00::"/><context>The crew rented a tower <head>crane</head> on the dock .</context></instance>
<instance id="crane.11"><answer senseid="crane%1:05:00::"/><context>We watched a wild <head>crane</head> over the marsh .</context></instance>
<instance id="crane.12"><answer senseid="crane%1:06:00::"/><context>The crew rented a tower <head>crane</head> to lift cargo .</context></instance>
<instance id="crane.13"><answer senseid="crane%1:05:00::"/><context>A fox chased the grey <head>crane</head> in the marsh .</context></instance>
<instance id="crane.14"><answer senseid="crane%1:06:00::"/><context>He operates the tall <head>crane</head> to lift a beam .</context></instance>
<instance id="crane.15"><answer senseid="crane%1:05:00::"/><context>A fox chased the grey <head>crane</head> on its nest .</context></instance>
<instance id="crane.16"><answer senseid="crane%1:06:00::"/><context>He operates the tall <head>crane</head> with a cable .</context></instance>
<instance id="crane.19"><answer senseid="crane%1:05:00::"/><context>A fox chased the grey <head>crane</head> with a broken wing .</context></instance>
<instance id="crane.20"><answer senseid="crane%1:06:00::"/><context>He operates the tall <head>crane</head> under its load .</context></instance>
<instance id="crane.21"><answer senseid="crane%1:05:00::"/><context>A fox chased the grey <head>crane</head> among the birds .</context></instance>
<instance id="crane.22"><answer senseid="crane%1:06:00::"/><context>He operates the tall <head>crane</head> on the dock .</context></instance>
<instance id="crane.25"><answer senseid="crane%1:05:00::"/><context>She photographed a wild <head>crane</head> in the marsh .</context></instance>
<instance id="crane.26"><answer senseid="crane%1:06:00::"/><context>Builders raised a tower <head>crane</head> to lift a beam .</context></instance>
<instance id="crane.29"><answer senseid="crane%1:05:00::"/><context>She photographed a wild <head>crane</head> in flight .</context></instance>
<instance id="crane.30"><answer senseid="crane%1:06:00::"/><context>Builders raised a tower <head>crane</head> at the site .</context></instance>
<instance id="crane.31"><answer senseid="crane%1:05:00::"/><context>She photographed a wild <head>crane</head> with a broken wing .</context></instance>
<instance id="crane.32"><answer senseid="crane%1:06:00::"/><context>Builders raised a tower <head>crane</head> under its load .</context></instance>
<instance id="crane.35"><answer senseid="crane%1:05:00::"/><context>She photographed a wild <head>crane</head> over the marsh .</context></instance>
<instance id="crane.36"><answer senseid="crane%1:06:00::"/><context>Builders raised a tower <head>crane</head> to lift cargo .</context></instance>
<instance id="crane.39"><answer senseid="crane%1:05:00::"/><context>I spotted a grey <head>crane</head> on its nest .</context></instance>
<instance id="crane.40"><answer senseid="crane%1:06:00::"/><context>She drives the tall <head>crane</head> with a cable .</context></instance>
<instance id="crane.41"><answer senseid="crane%1:05:00::"/><context>I spotted a grey <head>crane</head> in flight .</context></instance>
<instance id="crane.42"><answer senseid="crane%1:06:00::"/><context>She drives the tall <head>crane</head> at the site .</context></instance>
<instance id="crane.45"><answer senseid="crane%1:05:00::"/><context>I spotted a grey <head>crane</head> among the birds .</context></instance>
<instance id="crane.46"><answer senseid="crane%1:06:00::"/><context>She drives the tall <head>crane</head> on the dock .</context></instance>
<instance id="crane.47"><answer senseid="crane%1:05:00::"/><context>I spotted a grey <head>crane</head> over the marsh .</context></instance>
<instance id="crane.48"><answer senseid="crane%1:06:00::"/><context>She drives the tall <head>crane</head> to lift cargo .</context></instance>
<instance id="crane.49"><answer senseid="crane%1:05:00::"/><context>They counted one wild <head>crane</head> in the marsh .</context></instance>
<instance id="crane.50"><answer senseid="crane%1:06:00::"/><context>The dock has a cargo <head>crane</head> to lift a beam .</context></instance>
<instance id="crane.51"><answer senseid="crane%1:05:00::"/><context>They counted one wild <head>crane</head> on its nest .</context></instance>
<instance id="crane.52"><answer senseid="crane%1:06:00::"/><context>The dock has a cargo <head>crane</head> with a cable .</context></instance>
<instance id="crane.55"><answer senseid="crane%1:05:00::"/><context>They counted one wild <head>crane</head> with a broken wing .</context></instance>
<instance id="crane.56"><answer senseid="crane%1:06:00::"/><context>The dock has a cargo <head>crane</head> under its load .</context></instance>
<instance id="crane.57"><answer senseid="crane%1:05:00::"/><context>They counted one wild <head>crane</head> among the birds .</context></instance>
<instance id="crane.58"><answer senseid="crane%1:06:00::"/><context>The dock has a cargo <head>crane</head> on the dock .</context></instance>
<instance id="crane.61"><answer senseid="crane%1:05:00::"/><context>The flock lost a grey <head>crane</head> in the marsh .</context></instance>
<instance id="crane.62"><answer senseid="crane%1:06:00::"/><context>They repaired the cargo <head>crane</head> to lift a beam .</context></instance>
<instance id="crane.65"><answer senseid="crane%1:05:00::"/><context>The flock lost a grey <head>crane</head> in flight .</context></instance>
<instance id="crane.66"><answer senseid="crane%1:06:00::"/><context>They repaired the cargo <head>crane</head> at the site .</context></instance>
<instance id="crane.67"><answer senseid="crane%1:05:00::"/><context>The flock lost a grey <head>crane</head> with a broken wing .</context></instance>
<instance id="crane.68"><answer senseid="crane%1:06:00::"/><context>They repaired the cargo <head>crane</head> under its load .</context></instance>
<instance id="crane.71"><answer senseid="crane%1:05:00::"/><context>The flock lost a grey <head>crane</head> over the marsh .</context></instance>
<instance id="crane.72"><answer senseid="crane%1:06:00::"/><context>They repaired the cargo <head>crane</head> to lift cargo .</context></instance>
</lexelt>
</corpus>
