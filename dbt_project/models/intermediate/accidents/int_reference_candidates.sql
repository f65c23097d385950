{% set close = 3 %}  {# nautical miles; farther apart, only a ship's name or number makes a candidate #}

with reports as (
    select * from {{ ref('int_references') }} where is_usable
),

ships as (
    select reports.reference_no, reports.occurred_on, ships.*
    from {{ ref('int_reference_ships') }} as ships
    inner join reports using (source, reference)
),

identifiers as (
    select reference_no, occurred_on, unnest(['imo ' || imo, 'mmsi ' || mmsi, 'name ' || name_key]) as identifier
    from ships
),

-- Candidates come from equality joins on a ship and a day, or a month and a band of latitude, so the work is linear.
by_ship as (
    select one.reference_no as one_no, other.reference_no as other_no
    from (select *, occurred_on + unnest([-1, 0, 1]) as day from identifiers) as one
    inner join identifiers as other on one.identifier = other.identifier and one.day = other.occurred_on
    where one.reference_no < other.reference_no
),

months as (
    select distinct
        reference_no,
        source,
        latitude,
        date_trunc('month', unnest([occurred_month, occurred_on - 1, occurred_on + 1])) as occurred_month
    from reports
),

by_place as (
    select one.reference_no as one_no, other.reference_no as other_no
    from months as one
    inner join (select distinct source from reports) as others on one.source != others.source
    cross join (values (-1), (0), (1)) as steps (step)
    inner join reports as other
        on others.source = other.source
        and one.occurred_month = other.occurred_month
        and floor(one.latitude * 60 / {{ close }}) + steps.step = floor(other.latitude * 60 / {{ close }})
    where one.reference_no < other.reference_no
),

candidates as (
    select
        one_no,
        other_no,
        one.source = other.source as has_one_source,
        abs(one.occurred_on - other.occurred_on) as days_apart,
        sqrt({{ miles_east('one.', 'other.') }} ** 2 + {{ miles_north('one.', 'other.') }} ** 2) as miles_apart,
        nullif(one.accident_type, 'other') = nullif(other.accident_type, 'other') as has_same_event
    from (from by_ship union from by_place)
    inner join reports as one on one_no = one.reference_no
    inner join reports as other on other_no = other.reference_no
    where coalesce(days_apart <= 1, one.occurred_month = other.occurred_month)
),

ship_pairs as (
    select
        one_no,
        other_no,
        coalesce(one.imo = other.imo, nullif(one.mmsi = other.mmsi, false)) as has_same_number,
        has_same_number is null and one.name_key = other.name_key as has_same_name,
        one.has_common_name or other.has_common_name as has_common_name,
        one.flag = other.flag as has_same_flag,
        coalesce(has_same_number, one.name_key = other.name_key, true) as may_be_same,
        may_be_same and one.ship_type = other.ship_type as has_same_type,
        -- True if one of the two agrees and neither differs; NULL if neither can be compared.
        list_bool_and([has_same_flag, abs(ln(one.gross_tonnage / other.gross_tonnage)) < 0.1]) as has_same_particulars
    from candidates
    left join ships as one on one_no = one.reference_no
    left join ships as other on other_no = other.reference_no
)

select
    candidates.*,
    bool_or(has_same_number) is true as shares_number,
    bool_or(has_same_name) is true as shares_name,
    bool_or(has_same_name and not has_common_name) is true as shares_rare_name,
    -- NULL if a flag is unknown.
    case
        when bool_or(has_same_name and has_same_flag) then true
        when bool_or(has_same_name and has_same_flag is null) then null
        else false
    end as shares_name_and_flag,
    bool_or(may_be_same) as may_share_ship,
    bool_or(has_same_type and has_same_particulars is not false) is true as shares_type,
    bool_or(has_same_type and has_same_particulars) is true as shares_particulars
from candidates
inner join ship_pairs using (one_no, other_no)
group by all
having shares_number or shares_name or (may_share_ship and miles_apart <= {{ close }})
