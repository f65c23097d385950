{% set near = 25 %}  {# nautical miles between two reports of one named ship #}
{% set close = 3 %}  {# and between two that only a ship's particulars connect #}
{% set same_spot = 0.3 %}

with reports as (
    select * from {{ ref('int_references') }} where is_usable
),

judged as (
    select
        *,
        case
            -- Within one source, positions that differ are typing errors: a ship rarely has two accidents in a day.
            when shares_number and days_apart is not null and (has_one_source or (miles_apart <= {{ near }}) is not false)
                then 'same ship number within a day'
            when shares_name_and_flag is not false and days_apart is not null
                and coalesce(miles_apart <= {{ near }}, shares_name_and_flag, has_one_source)
                -- A name may only mean "a boat". Without a flag, the events must not differ; if it is common, nothing may.
                and (shares_name_and_flag or not has_one_source or has_same_event is not false)
                and (shares_rare_name or days_apart = 0 and miles_apart <= {{ same_spot }} and has_same_event is not false)
                then 'same ship name within a day'
        end as by_ship,
        by_ship is null and not has_one_source and coalesce(miles_apart <= {{ close }} and (
            (shares_particulars and coalesce(has_same_event, miles_apart <= {{ same_spot }}))
            or (shares_type and has_same_event and days_apart = 0 and miles_apart <= {{ same_spot }})
        ), false) as fits_particulars
    from {{ ref('int_reference_candidates') }}
),

duplicates as (
    select other_no as reference_no, min(one_no) as original_no from judged where by_ship is not null group by all
),

-- Particulars do not identify a ship, so they merge only where neither report fits a second accident in that source.
contested as (
    select distinct sides.reference_no
    from (
        select unnest([one_no, other_no]) as reference_no, unnest([other_no, one_no]) as partner_no
        from judged
        where fits_particulars
    ) as sides
    inner join reports as partners on partner_no = partners.reference_no
    left join duplicates on partner_no = duplicates.reference_no
    group by sides.reference_no, partners.source
    having count(distinct coalesce(original_no, partner_no)) > 1
),

automatic as (
    select
        one_no,
        other_no,
        by_ship is not null or (fits_particulars and coalesce(one.reference_no, other.reference_no) is null) as is_merged,
        case
            when is_merged then coalesce(by_ship, 'same kind of ship, event, time and place')
            when shares_number or shares_name then 'same ship, but the place, flag or day differs or is unknown'
            when fits_particulars then 'more than one report fits by kind of ship, event, time and place'
            else 'same time and place, but no ship is known to be shared'
        end as rule,
        days_apart,
        round(miles_apart, 1) as miles_apart
    from judged
    left join contested as one on one_no = one.reference_no
    left join contested as other on other_no = other.reference_no
    union all by name
    from {{ ref('int_repeated_losses') }}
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
