with losses as (
    select
        *,
        unnest(['imo ' || imo, flag || ' ' || {{ name_key('ship_name') }}]) as ship
    from {{ ref('fct_accidents') }}
    inner join (select accident_id, reference_no from {{ ref('int_accident_references') }} where merge_rule is null) using (accident_id)
    where total_loss = 'yes'
),

pairs as (
    select one_no, other_no, days_apart, miles_apart, rule from {{ ref('int_reference_pairs') }}
    union all
    -- A ship is lost only once, so one of the dates is probably wrong. Only the analyst can tell which.
    select distinct one.reference_no, other.reference_no, abs(one.occurred_on - other.occurred_on) as days, null,
        'the same ship is lost twice, in the same way'
    from losses as one
    inner join losses as other using (ship, accident_type)
    where one.reference_no < other.reference_no and days between 2 and 366
)

select
    one.source,
    one.reference,
    one.accident_id,
    other.source as other_source,
    other.reference as other_reference,
    other.accident_id as other_accident_id,
    pairs.days_apart,
    pairs.miles_apart,
    pairs.rule as doubt
from pairs
inner join {{ ref('int_accident_references') }} as one on pairs.one_no = one.reference_no
inner join {{ ref('int_accident_references') }} as other on pairs.other_no = other.reference_no
where one.accident_id != other.accident_id
order by all
