{#- A flag's second registers and regions, whose ships add to its others. GISIS's codes for them begin with X. #}
{% set parts = '\\b(international|second|madeira|canary|aland|zanzibar|england|scotland|wales|northern ireland)'
    ~ '| (nis|dis|fas|gis|rif|mar|csr)\\b|^x[a-z]a$|^xfb$' %}

with counts as (
    select * from {{ source('landing', 'exposure') }} where not is_total
),

-- Where the accidents keep a home's own ship types, the fleet must use those.
own_types as (
    select distinct state from {{ ref('int_accident_words') }} where field = 'own ship_type' and state is not null
),

types as (
    select words, if(exists(from own_types), own_types.state, ours.state) as state
    from {{ translate('ship_type', 'select ship_type from counts') }} as ours
    left join own_types on {{ plain_words('words') }} = {{ plain_words('own_types.state') }}
),

flags as (
    select words, state, regexp_extract({{ plain_words('words') }}, '{{ parts }}') as part
    from {{ translate('flag', 'select flag from counts') }}
),

spellings as (
    select delivery, scope, year, ship_type, flag, state, part, sum(ships) as ships, min("row") as first_row
    from counts
    inner join flags on flag = words
    where scope != 'register' and state is not null
    group by all
),

-- One fleet under two names, such as Turkey and Türkiye, must not count twice.
repeats as (
    select
        delivery, scope, year, ship_type, flag,
        case
            when min(ships) over fleet != max(ships) over fleet
                then 'different numbers of ships for one flag: ' || min(flag) over fleet || ' and ' || max(flag) over fleet
            when first_row > min(first_row) over fleet
                then 'the same as an earlier row, for ' || arg_min(flag, first_row) over fleet
        end as reason
    from spellings
    window fleet as (partition by delivery, scope, year, {{ plain_words('ship_type') }}, state, part)
)

select
    counts.* exclude (flag, ship_type, is_total),
    deliveries.released,
    dense_rank() over (order by deliveries.released, deliveries.arrival) as release_no,
    flags.state as flag,
    if(counts.scope = 'unctad', counts.ship_type, types.state) as ship_type,
    case
        when counts.scope = 'register' then null
        when counts.flag is not null and flags.state is null then 'an unknown flag: ' || counts.flag
        when counts.ship_type is not null and types.state is null and counts.scope != 'unctad'
            then 'an unknown ship type: ' || counts.ship_type
        else repeats.reason
    end as reject_reason
from counts
inner join {{ source('landing', 'deliveries') }} as deliveries on counts.delivery = deliveries.delivery
left join flags on counts.flag = flags.words
left join types on counts.ship_type = types.words
left join repeats
    on (counts.delivery, counts.scope, counts.year, counts.flag) = (repeats.delivery, repeats.scope, repeats.year, repeats.flag)
    and counts.ship_type is not distinct from repeats.ship_type
