-- One row a ship and day, with what it last said of itself, in codes.
with latest as (
    select
        day,
        mmsi,
        max(mid) as mid,
        -- AIS pads its text with @.
        nullif(trim(arg_max(columns('^(imo|name|call_sign|ship_type|cargo)$'), (delivery, row)), '@ '), '') as "\0"
    from sent_particulars
    group by day, mmsi
)

select
    day, mmsi, mid, name, call_sign,
    -- Digits only: a spreadsheet's 9.07E+06 is no number of a ship.
    nullif(try_cast(regexp_replace(regexp_extract(imo, '^(?:IMO ?)?(\d(?:[,. ]\d{3}){2}|\d+)(?:[.,]0*)?$', 1), '\D', '', 'g') as bigint), 0) as imo,
    code_of(ship_type, types.code) as ship_type,
    code_of(cargo, cargoes.code) as cargo
from latest
left join ais_type_words as types on types.word = lower(ship_type)
left join ais_type_words as cargoes on cargoes.word = lower(cargo)
