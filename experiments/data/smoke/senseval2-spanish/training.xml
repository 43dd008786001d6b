<?xml version="1.0" encoding="UTF-8"?>
<corpus lang="sp">
<lexelt item="banco">
<instance id="banco.3"><answer senseid="1"/><context>Me senté en el viejo <head>banco</head> de madera .</context></instance>
<instance id="banco.4"><answer senseid="2"/><context>Debe dinero al <head>banco</head> por la hipoteca .</context></instance>
<instance id="banco.5"><answer senseid="1"/><context>Me senté en el viejo <head>banco</head> de la plaza .</context></instance>
<instance id="banco.6"><answer senseid="2"/><context>Debe dinero al <head>banco</head> para su cuenta .</context></instance>
<instance id="banco.9"><answer senseid="1"/><context>Me senté en el viejo <head>banco</head> de piedra .</context></instance>
<instance id="banco.10"><answer senseid="2"/><context>Debe dinero al <head>banco</head> con su tarjeta .</context></instance>
<instance id="banco.11"><answer senseid="1"/><context>Me senté en el viejo <head>banco</head> bajo el árbol .</context></instance>
<instance id="banco.12"><answer senseid="2"/><context>Debe dinero al <head>banco</head> por el crédito .</context></instance>
<instance id="banco.13"><answer senseid="1"/><context>Durmió en el viejo <head>banco</head> del parque .</context></instance>
<instance id="banco.14"><answer senseid="2"/><context>Pidió un préstamo al <head>banco</head> con intereses .</context></instance>
<instance id="banco.15"><answer senseid="1"/><context>Durmió en el viejo <head>banco</head> de madera .</context></instance>
<instance id="banco.16"><answer senseid="2"/><context>Pidió un préstamo al <head>banco</head> por la hipoteca .</context></instance>
<instance id="banco.19"><answer senseid="1"/><context>Durmió en el viejo <head>banco</head> del jardín .</context></instance>
<instance id="banco.20"><answer senseid="2"/><context>Pidió un préstamo al <head>banco</head> en efectivo .</context></instance>
<instance id="banco.21"><answer senseid="1"/><context>Durmió en el viejo <head>banco</head> de piedra .</context></instance>
<instance id="banco.22"><answer senseid="2"/><context>Pidió un préstamo al <head>banco</head> con su tarjeta .</context></instance>
<instance id="banco.25"><answer senseid="1"/><context>Pintaron de verde el <head>banco</head> del parque .</context></instance>
<instance id="banco.26"><answer senseid="2"/><context>Sacó dinero del <head>banco</head> con intereses .</context></instance>
<instance id="banco.29"><answer senseid="1"/><context>Pintaron de verde el <head>banco</head> de la plaza .</context></instance>
<instance id="banco.30"><answer senseid="2"/><context>Sacó dinero del <head>banco</head> para su cuenta .</context></instance>
<instance id="banco.31"><answer senseid="1"/><context>Pintaron de verde el <head>banco</head> del jardín .</context></instance>
<instance id="banco.32"><answer senseid="2"/><context>Sacó dinero del <head>banco</head> en efectivo .</context></instance>
<instance id="banco.35"><answer senseid="1"/><context>Pintaron de verde el <head>banco</head> bajo el árbol .</context></instance>
<instance id="banco.36"><answer senseid="2"/><context>Sacó dinero del <head>banco</head> por el crédito .</context></instance>
<instance id="banco.39"><answer senseid="1"/><context>Nos sentamos en un <head>banco</head> de madera .</context></instance>
<instance id="banco.40"><answer senseid="2"/><context>Pagó la deuda al <head>banco</head> por la hipoteca .</context></instance>
<instance id="banco.41"><answer senseid="1"/><context>Nos sentamos en un <head>banco</head> de la plaza .</context></instance>
<instance id="banco.42"><answer senseid="2"/><context>Pagó la deuda al <head>banco</head> para su cuenta .</context></instance>
<instance id="banco.45"><answer senseid="1"/><context>Nos sentamos en un <head>banco</head> de piedra .</context></instance>
<instance id="banco.46"><answer senseid="2"/><context>Pagó la deuda al <head>banco</head> con su tarjeta .</context></instance>
<instance id="banco.47"><answer senseid="1"/><context>Nos sentamos en un <head>banco</head> bajo el árbol .</context></instance>
<instance id="banco.48"><answer senseid="2"/><context>Pagó la deuda al <head>banco</head> por el crédito .</context></instance>
<instance id="banco.49"><answer senseid="1"/><context>Descansó en el verde <head>banco</head> del parque .</context></instance>
<instance id="banco.50"><answer senseid="2"/><context>Llevó el dinero al <head>banco</head> con intereses .</context></instance>
<instance id="banco.51"><answer senseid="1"/><context>Descansó en el verde <head>banco</head> de madera .</context></instance>
<instance id="banco.52"><answer senseid="2"/><context>Llevó el dinero al <head>banco</head> por la hipoteca .</context></instance>
<instance id="banco.55"><answer senseid="1"/><context>Descansó en el verde <head>banco</head> del jardín .</context></instance>
<instance id="banco.56"><answer senseid="2"/><context>Llevó el dinero al <head>banco</head> en efectivo .</context></instance>
<instance id="banco.57"><answer senseid="1"/><context>Descansó en el verde <head>banco</head> de piedra .</context></instance>
<instance id="banco.58"><answer senseid="2"/><context>Llevó el dinero al <head>banco</head> con su tarjeta .</context></instance>
<instance id="banco.61"><answer senseid="1"/><context>Se sentó en un <head>banco</head> del parque .</context></instance>
<instance id="banco.62"><answer senseid="2"/><context>Cobró un cheque del <head>banco</head> con intereses .</context></instance>
<instance id="banco.65"><answer senseid="1"/><context>Se sentó en un <head>banco</head> de la plaza .</context></instance>
<instance id="banco.66"><answer senseid="2"/><context>Cobró un cheque del <head>banco</head> para su cuenta .</context></instance>
<instance id="banco.67"><answer senseid="1"/><context>Se sentó en un <head>banco</head> del jardín .</context></instance>
<instance id="banco.68"><answer senseid="2"/><context>Cobró un cheque del <head>banco</head> en efectivo .</context></instance>
<instance id="banco.71"><answer senseid="1"/><context>Se sentó en un <head>banco</head> bajo el árbol .</context></instance>
<instance id="banco.72"><answer senseid="2"/><context>Cobró un cheque del <head>banco</head> por el crédito .</context></instance>
</lexelt>
<lexelt item="planta">
<instance id="planta.3"><answer senseid="1"/><context>Regó la pequeña <head>planta</head> con hojas .</context></instance>
<instance id="planta.4"><answer senseid="2"/><context>Vive en la tercera <head>planta</head> del hotel .</context></instance>
<instance id="planta.5"><answer senseid="1"/><context>Regó la pequeña <head>planta</head> en la maceta .</context></instance>
<instance id="planta.6"><answer senseid="2"/><context>Vive en la tercera <head>planta</head> en ascensor .</context></instance>
<instance id="planta.9"><answer senseid="1"/><context>Regó la pequeña <head>planta</head> sin raíz .</context></instance>
<instance id="planta.10"><answer senseid="2"/><context>Vive en la tercera <head>planta</head> del hospital .</context></instance>
<instance id="planta.11"><answer senseid="1"/><context>Regó la pequeña <head>planta</head> en la tierra .</context></instance>
<instance id="planta.12"><answer senseid="2"/><context>Vive en la tercera <head>planta</head> de la torre .</context></instance>
<instance id="planta.13"><answer senseid="1"/><context>Podó la verde <head>planta</head> del huerto .</context></instance>
<instance id="planta.14"><answer senseid="2"/><context>Subió a la quinta <head>planta</head> del edificio .</context></instance>
<instance id="planta.15"><answer senseid="1"/><context>Podó la verde <head>planta</head> con hojas .</context></instance>
<instance id="planta.16"><answer senseid="2"/><context>Subió a la quinta <head>planta</head> del hotel .</context></instance>
<instance id="planta.19"><answer senseid="1"/><context>Podó la verde <head>planta</head> con flores .</context></instance>
<instance id="planta.20"><answer senseid="2"/><context>Subió a la quinta <head>planta</head> por la escalera .</context></instance>
<instance id="planta.21"><answer senseid="1"/><context>Podó la verde <head>planta</head> sin raíz .</context></instance>
<instance id="planta.22"><answer senseid="2"/><context>Subió a la quinta <head>planta</head> del hospital .</context></instance>
<instance id="planta.25"><answer senseid="1"/><context>Sembró una pequeña <head>planta</head> del huerto .</context></instance>
<instance id="planta.26"><answer senseid="2"/><context>Trabaja en la tercera <head>planta</head> del edificio .</context></instance>
<instance id="planta.29"><answer senseid="1"/><context>Sembró una pequeña <head>planta</head> en la maceta .</context></instance>
<instance id="planta.30"><answer senseid="2"/><context>Trabaja en la tercera <head>planta</head> en ascensor .</context></instance>
<instance id="planta.31"><answer senseid="1"/><context>Sembró una pequeña <head>planta</head> con flores .</context></instance>
<instance id="planta.32"><answer senseid="2"/><context>Trabaja en la tercera <head>planta</head> por la escalera .</context></instance>
<instance id="planta.35"><answer senseid="1"/><context>Sembró una pequeña <head>planta</head> en la tierra .</context></instance>
<instance id="planta.36"><answer senseid="2"/><context>Trabaja en la tercera <head>planta</head> de la torre .</context></instance>
<instance id="planta.39"><answer senseid="1"/><context>Creció una verde <head>planta</head> con hojas .</context></instance>
<instance id="planta.40"><answer senseid="2"/><context>Bajó de la quinta <head>planta</head> del hotel .</context></instance>
<instance id="planta.41"><answer senseid="1"/><context>Creció una verde <head>planta</head> en la maceta .</context></instance>
<instance id="planta.42"><answer senseid="2"/><context>Bajó de la quinta <head>planta</head> en ascensor .</context></instance>
<instance id="planta.45"><answer senseid="1"/><context>Creció una verde <head>planta</head> sin raíz .</context></instance>
<instance id="planta.46"><answer senseid="2"/><context>Bajó de la quinta <head>planta</head> del hospital .</context></instance>
<instance id="planta.47"><answer senseid="1"/><context>Creció una verde <head>planta</head> en la tierra .</context></instance>
<instance id="planta.48"><answer senseid="2"/><context>Bajó de la quinta <head>planta</head> de la torre .</context></instance>
<instance id="planta.49"><answer senseid="1"/><context>Regamos la tropical <head>planta</head> del huerto .</context></instance>
<instance id="planta.50"><answer senseid="2"/><context>Subimos a la última <head>planta</head> del edificio .</context></instance>
<instance id="planta.51"><answer senseid="1"/><context>Regamos la tropical <head>planta</head> con hojas .</context></instance>
<instance id="planta.52"><answer senseid="2"/><context>Subimos a la última <head>planta</head> del hotel .</context></instance>
<instance id="planta.55"><answer senseid="1"/><context>Regamos la tropical <head>planta</head> con flores .</context></instance>
<instance id="planta.56"><answer senseid="2"/><context>Subimos a la última <head>planta</head> por la escalera .</context></instance>
<instance id="planta.57"><answer senseid="1"/><context>Regamos la tropical <head>planta</head> sin raíz .</context></instance>
<instance id="planta.58"><answer senseid="2"/><context>Subimos a la última <head>planta</head> del hospital .</context></instance>
<instance id="planta.61"><answer senseid="1"/><context>Floreció la tropical <head>planta</head> del huerto .</context></instance>
<instance id="planta.62"><answer senseid="2"/><context>Vivía en la última <head>planta</head> del edificio .</context></instance>
<instance id="planta.65"><answer senseid="1"/><context>Floreció la tropical <head>planta</head> en la maceta .</context></instance>
<instance id="planta.66"><answer senseid="2"/><context>Vivía en la última <head>planta</head> en ascensor .</context></instance>
<instance id="planta.67"><answer senseid="1"/><context>Floreció la tropical <head>planta</head> con flores .</context></instance>
<instance id="planta.68"><answer senseid="2"/><context>Vivía en la última <head>planta</head> por la escalera .</context></instance>
<instance id="planta.71"><answer senseid="1"/><context>Floreció la tropical <head>planta</head> en la tierra .</context></instance>
<instance id="planta.72"><answer senseid="2"/><context>Vivía en la última <head>planta</head> de la torre .</context></instance>
</lexelt>
</corpus>
