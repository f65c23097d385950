{% set dated_fields = ['ship_type', 'gross_tonnage', 'class_society'] %}
{% set tonnage_tolerance = 0.02 %}
{% set holds %}
    (ships.occurred_on between coalesce(entries.valid_from, ships.occurred_on) and coalesce(entries.valid_to, ships.occurred_on)
    or not entries.is_dated)
{% endset %}

with reported as (
    select ships.*, {{ name_key('ships.name') }} as name_key, accidents.occurred_on
    from {{ ref('int_accident_ships') }} as ships
    inner join {{ ref('int_accidents') }} as accidents using (accident_id)
),

entries as (
    select * from {{ ref('stg_ships__register') }}
),

-- An undated pairing may be from before or after a reuse of the MMSI, so a reported name has to confirm it.
by_mmsi as (
    select accident_id, ship_no, periods.imo::varchar as ship_id
    from reported as ships
    inner join {{ ref('int_mmsi_periods') }} as periods
        on ships.mmsi = periods.mmsi and coalesce(ships.occurred_on between periods.valid_from and periods.valid_to, not periods.is_dated)
    where periods.is_dated
        or ships.name_key is null
        or (periods.imo, ships.name_key) in (select (imo, name_key) from entries)
    union all
    select distinct accident_id, ship_no, entries.ship_id
    from reported as ships
    inner join entries on ships.mmsi = entries.mmsi and entries.imo is null and {{ holds }}
    where entries.is_dated or coalesce(ships.name_key = entries.name_key, true)
),

-- A ship's name and its particulars may come from different registers.
particulars as (
    select ship_id, list(gross_tonnage) as tonnages, min(year_built) as year_built
    from entries
    group by ship_id
),

-- Name and flag alone suffice only where an entry is made for that very day, as those of `highsea missing` are.
by_name as (
    select accident_id, ship_no, min(entries.ship_id) as ship_id
    from reported as ships
    inner join entries on ships.name_key = entries.name_key and ships.flag = entries.flag and {{ holds }}
    inner join particulars on entries.ship_id = particulars.ship_id
    where ships.imo is null
        and not coalesce(particulars.year_built > year(ships.occurred_on), false)
        and (
            list_min([abs(tonnage / ships.gross_tonnage - 1) for tonnage in tonnages]) <= {{ tonnage_tolerance }}
            or entries.valid_from = entries.valid_to
        )
    group by all
    having count(distinct entries.ship_id) = 1
),

ships as (
    select
        accident_id,
        ship_no,
        occurred_on,
        coalesce(reported.imo::varchar, by_mmsi.ship_id, by_name.ship_id) as ship_id,
        case when reported.imo is not null then 'imo' when by_mmsi.ship_id is not null then 'mmsi' else 'name' end as method
    from reported
    left join (
        -- A ship with an IMO number sorts before one that is known by its MMSI alone.
        select accident_id, ship_no, min(ship_id) as ship_id from by_mmsi group by all
    ) as by_mmsi using (accident_id, ship_no)
    left join by_name using (accident_id, ship_no)
),

found as (
    select
        ships.*,
        try_cast(ships.ship_id as bigint) as imo,
        count(entries.ship_id) > 0 as is_registered,
        -- A ship may be dismantled because of its accident, so that list lends only the year built.
        {% for field in ['ship_type', 'gross_tonnage'] -%}
        {{ best_entry(field, holds ~ " and entries.source != 'dismantled'") }} as {{ field }}_entry,
        {% endfor -%}
        -- A ship may change or lose its class because of the accident.
        {% for field in ['class_society', 'class_words'] -%}
        {{ best_entry(field, holds ~ ' and entries.known_from <= ships.occurred_on') }} as {{ field }}_entry,
        {% endfor -%}
        min(coalesce(entries.valid_from, '-infinity')) filter (entries.year_built is not null) as year_built_known_from,
        {{ best_entry('year_built', 'not coalesce(entries.year_built > year(ships.occurred_on) + 1, false)') }} as year_built_entry
    from ships
    left join entries using (ship_id)
    group by all
),

aged as (
    select found.*, estimates.year_built as estimate
    from found
    left join {{ ref('int_ship_year_estimates') }} as estimates
        on found.imo = estimates.imo and not coalesce(estimates.year_built > year(found.occurred_on) + 1, false)
)

{#
    A register lists the ships that lasted until it was made, and a lost ship files no report for its last year. That such
    a source knows a ship at all tells something of how the accident ended, as does a list of dismantled ships.
#}
{% set survived %}(@.source in ('eu_mrv', 'dismantled') or (not @.is_dated and @.released > occurred_on)){% endset %}

select
    accident_id,
    ship_no,
    ship_id,
    imo,
    if(ship_id is not null and (is_registered or method != 'imo'), method, null) as link_method,
    {% for field in dated_fields -%}
    {% if field == 'class_society' -%}
    {{ class_on('class_society_entry.value', 'class_words_entry.value', 'occurred_on') }}
    {%- else -%}
    {{ field }}_entry.value
    {%- endif %} as {{ field }},
    {{ field }}_entry.source as {{ field }}_source,
    {% endfor -%}
    -- A ship on trials is delivered the next year; at its accident it is new, not of negative age.
    if(coalesce(year_built_entry.value, estimate) > year(occurred_on), year(occurred_on), coalesce(year_built_entry.value, estimate))::integer
        as year_built,
    year_built_entry is null and estimate is not null as year_built_estimated,
    coalesce(year_built_entry.source, if(estimate is null, null, 'imo_number')) as year_built_source,
    list_filter([
        {% for field in dated_fields -%}
        if({{ survived | replace('@', field ~ '_entry') }}, '{{ field }}', null),
        {% endfor -%}
        case
            when estimate is not null and method = 'imo' then null -- known whether the ship is registered or not
            when {{ survived | replace('@', 'year_built_entry') }} or year_built_known_from > occurred_on
                or year_built_entry is null and estimate is not null then 'ship_age'
        end
    ], lambda variable: variable is not null) as hindsight
from aged
