-- One row a day, delivery and what became of some of its reports.
select day, delivery, outcome, sum(records)::bigint as records from file_outcomes group by all
