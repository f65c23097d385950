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
from {{ ref('int_reference_pairs') }} as pairs
inner join {{ ref('int_accident_references') }} as one on pairs.one_no = one.reference_no
inner join {{ ref('int_accident_references') }} as other on pairs.other_no = other.reference_no
where one.accident_id != other.accident_id
order by all
