{% set merchant = "('cargo', 'bulk_carrier', 'container', 'tanker')" %}

with delivered as (
    from {{ ref('stg_gisis__ships') }}
    union all by name
    from {{ ref('stg_accidents__ships') }}
    -- A mapping may tell of a ship through variables alone.
    full join (select distinct delivery, "row", ship_no from {{ ref('int_record_cells') }} where ship_no is not null)
        using (delivery, "row", ship_no)
),

words as (
    select field, words, state from {{ ref('int_accident_words') }}
),

records as (
    select *, {{ vocabulary_of("'ship_type'", 'layout') }} as type_vocabulary from {{ ref('int_accident_records') }}
),

translated as (
    select
        records.record_no,
        records.delivery_no,
        records.source,
        records.reference,
        ships.ship_no,
        ships.ship_key,
        ships.name,
        if(placeholders.term is null, {{ name_key('ships.name') }}, null) as name_key,
        ships.imo as delivered_imo,
        {{ valid_imo('ships.imo') }} as imo,
        ships.mmsi as delivered_mmsi,
        {{ valid_mmsi('ships.mmsi') }} as mmsi,
        coalesce(ships.flag, ships.unaligned_flags) as delivered_flag,
        flags.state as flag,
        ships.unaligned_flags is not null as has_unaligned_flags,
        coalesce(ships.ship_type, ships.unaligned_ship_types) as delivered_ship_type,
        types.state as ship_type,
        ships.unaligned_ship_types is not null as has_unaligned_ship_types,
        ships.class_society as delivered_class_society,
        societies.state as class_society,
        nullif(ships.gross_tonnage, 0) as delivered_gross_tonnage,
        ships.year_built as delivered_year_built,
        if(
            ships.year_built between 1800 and coalesce(year(records.occurred_on), records.occurred_year, year(records.released)),
            ships.year_built,
            null
        ) as year_built,
        -- Legacy GISIS has 11.662 for a container ship of 11,662 GT, but also 2.581 for a skiff.
        -- Only the largest kinds pass 100,000 GT, and hardly a ship 250,000.
        ships.ship_no = 0 and round(ships.gross_tonnage, 2) != ships.gross_tonnage
        and ships.gross_tonnage < if(types.state in ('tanker', 'bulk_carrier', 'container'), 250, 100)
        and coalesce(types.state in {{ merchant }} or types.state = 'passenger', contains(records.ship_list, '(IMO '))
            as has_thousands_mark
    from delivered as ships
    inner join records using (delivery, "row")
    left join words as flags on flags.field = 'flag' and ships.flag = flags.words
    left join words as types on types.field = records.type_vocabulary and ships.ship_type = types.words
    left join words as societies on societies.field = 'class_society' and ships.class_society = societies.words
    left join (select distinct term from {{ ref('int_vocabulary') }} where field = 'ship_name') as placeholders
        on ' ' || {{ plain_words('ships.name') }} || ' ' = placeholders.term
)

select
    * exclude (tonnage),
    case
        when not {{ within_bounds('gross_tonnage', 'tonnage') }} then null
        when ship_type in ('bulk_carrier', 'container') and tonnage < 100 then null
        else tonnage
    end as gross_tonnage
from (select *, if(has_thousands_mark, round(delivered_gross_tonnage * 1000), delivered_gross_tonnage) as tonnage from translated)
