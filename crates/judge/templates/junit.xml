<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="{{ name }}" tests="{{ report.cases.len() + untested_sizes.len() }}" failures="{{ report.count_failures() }}" errors="0" skipped="{{ untested_sizes.len() }}" time="{{ "{:.3}"|format(seconds) }}">
  {%- for (case, body) in report.cases.iter().zip(bodies.iter()) %}
    <testcase name="{{ case.name }}" classname="{{ name }}" time="{{ "{:.3}"|format(case.result.elapsed.as_secs_f64()) }}">
    {%- if let Some(body) = body %}
      <failure type="{{ case.result.verdict }}" message="{{ case.result.summary }}">{{ body }}</failure>
    {% endif -%}
    </testcase>
  {%- endfor %}
  {%- for size in untested_sizes %}
    <testcase name="n={{ size }}" classname="{{ name }}" time="0.000"><skipped message="{{ notes }}"/></testcase>
  {%- endfor %}
  </testsuite>
</testsuites>

