{% set near = 25 %}  {# nautical miles: two reports of one named ship #}
{% set close = 3 %}  {# nautical miles: two reports that only particulars connect #}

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

by_place as (
    select one.reference_no as one_no, other.reference_no as other_no
    from reports as one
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
        one.accident_type = other.accident_type as has_same_type
    from (from by_ship union from by_place)
    inner join reports as one on one_no = one.reference_no
    inner join reports as other on other_no = other.reference_no
),

compared as (
    select
        candidates.*,
        coalesce(bool_or(one.imo = other.imo or one.mmsi = other.mmsi and (one.imo = other.imo) is null), false)
            as shares_number,
        coalesce(bool_or(one.name_key = other.name_key and (one.imo = other.imo) is null), false) as shares_name,
        bool_or(one.name_key = other.name_key and (one.flag = other.flag) is not false) as has_name_with_flag,
        bool_or(coalesce(one.imo = other.imo, one.name_key = other.name_key, true)) as may_share_ship,
        bool_or(
            coalesce(one.imo = other.imo, one.name_key = other.name_key, true)
            and one.ship_type = other.ship_type
            and list_bool_and([one.flag = other.flag, abs(ln(one.gross_tonnage / other.gross_tonnage)) < 0.1])
        ) as shares_particulars
    from candidates
    left join ships as one on one_no = one.reference_no
    left join ships as other on other_no = other.reference_no
    group by all
),

judged as (
    select
        *,
        case
            when (days_apart > 1) then null
            when shares_number and days_apart is not null and (has_one_source or (miles_apart <= {{ near }}) is not false)
                then 'same ship number within a day'
            when shares_name and has_name_with_flag and days_apart is not null
                and coalesce(miles_apart <= {{ near }}, has_one_source)
                then 'same ship name within a day, and nearby'
            when shares_particulars and has_same_type and miles_apart <= {{ close }}
                then 'same ship particulars, event, time and place'
        end as merge_rule,
        case
            when (days_apart > 1) then null
            when shares_number or shares_name then 'same ship, but the place, flag or day differs or is unknown'
            when may_share_ship and miles_apart <= {{ close }} then 'same time and place, but no ship is known to be shared'
        end as doubt
    from compared
),

-- Particulars do not identify a ship, so they merge only where neither report has another such match.
rivals as (
    select reference_no
    from (select unnest([one_no, other_no]) as reference_no from judged where merge_rule like '%particulars%')
    group by all
    having count(*) > 1
),

automatic as (
    select
        one_no,
        other_no,
        merge_rule is not null
        and not (merge_rule like '%particulars%' and coalesce(one.reference_no, other.reference_no) is not null)
            as is_merged,
        if(is_merged, merge_rule, doubt) as rule,
        days_apart,
        round(miles_apart, 1) as miles_apart
    from judged
    left join rivals as one on one_no = one.reference_no
    left join rivals as other on other_no = other.reference_no
    where doubt is not null
),

decided as (
    select
        least(one.reference_no, other.reference_no) as one_no,
        greatest(one.reference_no, other.reference_no) as other_no,
        arg_max(lines.field = 'same_as', lines.line) as is_merged,
        'analyst: ' || arg_max(lines.reason, lines.line) as rule
    from {{ ref('int_analyst_lines') }} as lines
    inner join reports as one using (source, reference)
    inner join reports as other on lines.other_source = other.source and lines.other_reference = other.reference
    where one.reference_no != other.reference_no
    group by all
)

select
    one_no,
    other_no,
    coalesce(decided.is_merged, automatic.is_merged) as is_merged,
    coalesce(decided.rule, automatic.rule) as rule,
    days_apart,
    miles_apart
from automatic
full join decided using (one_no, other_no)
where decided.is_merged is not false
