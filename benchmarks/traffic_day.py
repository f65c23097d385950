"""A synthetic day of AIS, in the layouts of NOAA and of the Danish Maritime Authority.

Its proportions are those of real excerpts of NOAA's files: 29 reports a ship and hour, a third of them under way at
about 9 knots, half without an IMO number, and times only roughly in order. A Danish day repeats 38% of its rows.
"""

import duckdb

REPORTS = """
    with ships as (
        -- A hundred to a port: 20 sail rings around it, and the rest lie in it, most reporting every three minutes.
        select ship, hash(ship) % 1000 / 1000 as a, hash(ship + 1e7) % 1000 / 1000 as b, hash(ship + 2e7) % 100 as c,
            ship % 100 < 20 as moves, if(ship % 100 < 30, 70, 180) as pause,
            25 + ship // 100 % 12 * 2 as port_lat, -125 + ship // 1200 * 3 as port_lon,
            if(moves, 0.03 + 0.3 * a, 0.1 * a) as ring, if(moves, (3 + 12 * b) * (ship % 2 * 2 - 1), 0) as knots,
            [366, 367, 367, 367, 368, 338, 316, 636, 538][ship % 9 + 1] * 1000000 + ship * 10 as mmsi,
            [31, 31, 31, 60, 70, 80, 37][ship % 7 + 1] as kind,
            left('SYNTHETIC SHIP', 3 + c::integer % 9) || ' ' || ship as name,
            if(c < 45, 9000000 + ship, null) as imo, if(c % 20 > 0, 'WD' || ship, null) as call_sign,
            if(c % 3 > 0, kind + if(kind >= 70, ship % 5, 0), null) as cargo,
            (15 + 300 * a * b)::integer as length, (5 + 40 * a * b)::integer as width,
            if(c < 45, round(2 + 12 * a, 1), null) as draft
        from range($ships) as ships(ship)
    ), sent as (
        select *, unnest(range(ship * 37 % pause, 86400, pause)) as second from ships
    ), reports as (
        select *, (hash(ship * 100000 + second) % 1000000)::integer as luck,
            ship + knots * second / 3600 / (60 * greatest(ring, 0.01)) as angle,
            timestamp '2024-01-15' + to_seconds(second) as time,
            port_lat + ring * cos(angle) + luck % 7 / 1e5 + if(luck % 5000 = 0, 3, 0) as lat,
            port_lon + ring * sin(angle) / cos(radians(port_lat)) + luck % 11 / 1e5 as lon,
            if(ship % 251 = 7, null, round(abs(knots) + luck % 13 // 6 / 10, 1)) as sog,
            case when moves then floor((degrees(angle) + sign(knots) * 90 + 360000) % 360 * 10) / 10
                when c % 7 > 0 then luck % 3600 / 10 end as cog,
            if(b < 0.43, null, floor(coalesce(cog, 0))::integer) as heading
        from sent
    )
    select *, second + luck % $disorder as arrival
    from reports, range(2) as copies(copy) where copy = 0 or luck // 100 < $repeated * 10000
"""
NOAA = """
    mmsi as MMSI, strftime(time, '%Y-%m-%dT%H:%M:%S') as BaseDateTime, round(lat, 5) as LAT, round(lon, 5) as LON,
    coalesce(sog, 102.3) as SOG, coalesce(cog, 360) as COG, coalesce(heading, 511)::double as Heading,
    name as VesselName, 'IMO' || if(c = 99, '0000000', imo::varchar) as IMO, call_sign as CallSign, kind as VesselType,
    if(moves, 0, 5)::double as Status, length::double as Length, width::double as Width, draft as Draft,
    cargo::double as Cargo, if(kind = 37, 'B', 'A') as TransceiverClass
"""
NOAA_2025 = """
    mmsi, time as base_date_time, round(lon, 5) as longitude, round(lat, 5) as latitude, sog, cog, heading,
    name as vessel_name, 'IMO' || imo as imo, call_sign, kind as vessel_type, if(moves, 0, 5) as status, length, width,
    draft, cargo, if(kind = 37, 'B', 'A') as transceiver
"""
DANISH = """
    strftime(time, '%d/%m/%Y %H:%M:%S') as "# Timestamp", if(kind = 37, 'Class B', 'Class A') as "Type of mobile",
    mmsi as MMSI, lat::decimal(9, 6) as Latitude, lon::decimal(9, 6) as Longitude,
    if(moves, 'Under way using engine', 'Moored') as "Navigational status", 0.0 as ROT, sog as SOG, cog as COG,
    heading as Heading, coalesce(imo::varchar, 'Unknown') as IMO, coalesce(call_sign, 'Unknown') as Callsign,
    name as Name, map {31: 'Towing', 60: 'Passenger', 70: 'Cargo', 80: 'Tanker', 37: 'Pleasure'}[kind] as "Ship type",
    if(kind >= 70, 'Category ' || ['X', 'Y', 'Z', 'OS'][nullif(cargo % 10, 0)], null) as "Cargo type",
    width as Width, length as Length, 'GPS' as "Type of position fixing device", draft as Draught,
    if(c < 60, 'PORT ' || ship // 100, 'Unknown') as Destination, if(c < 45, '16/01/2024 11:00:00', null) as ETA,
    'AIS' as "Data source type", length - 5 as A, 5 as B, width - 2 as C, 2 as D
"""
LAYOUTS = {"noaa": (NOAA, 0.0002, 600), "noaa_2025": (NOAA_2025, 0.0002, 600), "danish": (DANISH, 0.61, 1)}
"""The columns, the share of reports that come twice, and the seconds by which a report may be late in the file."""
REPORTS_A_SHIP = 706


def generate(path, rows, layout="noaa"):
    columns, repeated, disorder = LAYOUTS[layout]
    ships = int(rows / REPORTS_A_SHIP / (1 + repeated)) + 1
    duckdb.execute("set enable_progress_bar = false").execute(
        f"copy (select {columns} from ({REPORTS}) order by arrival, luck, ship limit {rows}) to $path (header)",
        {"path": str(path), "ships": ships, "repeated": repeated, "disorder": disorder},
    )
