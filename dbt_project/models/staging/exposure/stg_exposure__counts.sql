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
)

select
    counts.* exclude (flag, ship_type, is_total),
    deliveries.released,
    dense_rank() over (order by deliveries.released, deliveries.arrival) as release_no,
    flags.state as flag,
    if(scope = 'unctad', counts.ship_type, types.state) as ship_type,
    case
        when scope = 'register' then null
        when counts.flag is not null and flags.state is null then 'an unknown flag: ' || counts.flag
        when counts.ship_type is not null and types.state is null and scope != 'unctad'
            then 'an unknown ship type: ' || counts.ship_type
    end as reject_reason
from counts
inner join {{ source('landing', 'deliveries') }} as deliveries using (delivery)
left join {{ translate('flag', 'select flag from counts') }} as flags on counts.flag = flags.words
left join types on counts.ship_type = types.words
