{% set worded = ['flag', 'ship_type', 'class_society'] %}

with entries as (
    select
        ships.delivery,
        ships."row",
        deliveries.source,
        deliveries.released,
        deliveries.arrival,
        ships.imo,
        ships.mmsi,
        ships.name,
        {{ name_key('ships.name') }} as name_key,
        {% for field in worded -%}
        {{ field }}_words.state as {{ field }},
        {% endfor -%}
        if(class_society_words.state is null, null, ships.class_society) as class_words,
        ships.gross_tonnage,
        ships.year_built,
        ships.valid_from,
        ships.start_is_year,
        ships.valid_to,
        ships.valid_from is not null or ships.valid_to is not null as is_dated,
        ships.reporting_year,
        ships.hours_at_sea
    from {{ source('landing', 'ships') }} as ships
    inner join {{ source('landing', 'deliveries') }} as deliveries using (delivery)
    {% for field in worded -%}
    left join {{ ref('stg_ships__words') }} as {{ field }}_words
        on {{ field }}_words.field = '{{ field }}' and {{ field }}_words.words = ships.{{ field }}
    {% endfor %}
)

select
    coalesce(imo::varchar, 'MMSI ' || mmsi, name_key || ' ' || flag, delivery || ' ' || "row") as ship_id,
    * exclude (arrival),
    -- Flag and class change. A year alone vouches for them only once it is over, and no start only from the release.
    coalesce(if(start_is_year, make_date(year(valid_from) + 1, 1, 1), valid_from), released) as known_from,
    row_number() over (
        order by
            -- From what crews type into AIS up to the official registers. A user's own comes last, and so wins.
            list_position(['imo_mmsi', 'eu_mrv', 'dismantled', 'equasis', 'eu_fleet'], source) nulls last,
            is_dated,
            released,
            arrival,
            valid_from nulls first,
            delivery,
            "row"
    ) as precedence
from entries
