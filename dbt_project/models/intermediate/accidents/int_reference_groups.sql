with recursive links as (
    select unnest([one_no, other_no]) as reference_no, unnest([other_no, one_no]) as linked_no, rule
    from {{ ref('int_reference_pairs') }}
    where is_merged
),

reached (reference_no, lead_no) as (
    -- Only a reference below all its neighbours can lead. Starting from every one would take the cube of a group's size.
    select reference_no, reference_no from links group by reference_no having reference_no < min(linked_no)
    union
    select links.linked_no, reached.lead_no
    from reached
    inner join links using (reference_no)
    where reached.lead_no < links.linked_no
),

leads as (
    select reference_no, min(lead_no) as lead_no from reached group by all
),

rules as (
    select reference_no, first(rule order by linked_no) as rule from links group by all
),

grouped as (
    select
        lead.source || ':' || lead.reference as accident_id,
        reports.source,
        reports.reference,
        reports.reference_no,
        reports.record_no,
        reports.is_usable,
        if(reports.reference_no = lead.reference_no, null, rules.rule) as merge_rule
    from {{ ref('int_references') }} as reports
    left join leads using (reference_no)
    left join rules using (reference_no)
    inner join {{ ref('int_references') }} as lead on coalesce(leads.lead_no, reports.reference_no) = lead.reference_no
),

exclusions as (
    select accident_id, arg_max(reason, line) as reason
    from {{ ref('int_analyst_lines') }}
    inner join grouped using (source, reference)
    where field = 'exclude'
    group by all
)

select
    grouped.* exclude (is_usable),
    if(
        is_usable,
        'excluded by the analyst: ' || exclusions.reason,
        'no date, position, event, severity or narrative'
    ) as reject_reason
from grouped
left join exclusions using (accident_id)
