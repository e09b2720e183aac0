import {expect, test} from 'vitest';
import {parse} from 'yaml';
import {rollout} from '../helpers/fixtures.js';
import {checked, drain, giveBack, ran} from './helpers.js';

// Each gate is a task named Gate, with whatever acts on its result.
const gates = parse(`
'an HTTP status, retried':
  - {uri: {url: x}, register: r, until: r.status == 200, retries: 30, delay: 2}
'a status with a default':
  - {uri: {url: x}, register: r, failed_when: "r.status | default(0) not in [200, 204]"}
'a word in the body':
  - {uri: {url: x, return_content: true}, register: r, failed_when: "'OK' not in r.content"}
'a colour in JSON':
  - uri: {url: x}
    register: r
    until: r.json is defined and r.json.status in ['green', 'yellow']
    retries: 10
'a status that is let pass':
  - {uri: {url: x, status_code: [200, 503]}, register: r, failed_when: false}
  - {fail: {}, when: r.status != 200}
'a 503 that failed_when allows':
  - {uri: {url: x}, register: r, failed_when: "r.status not in [200, 503]"}
'curl that prints the status':
  - {shell: "curl -w '%{http_code}' x", register: r, failed_when: r.stdout != '200'}
'grep, whose 1 is no error':
  - {shell: status | grep DOWN, register: r, failed_when: r.rc > 1}
'a list of allowed codes':
  - {command: probe, register: r, failed_when: "r.rc not in [0, 1, 2, 3]"}
'systemctl is-active':
  - {command: systemctl is-active app, register: r, changed_when: false, failed_when: false}
  - {assert: {that: r.stdout | trim == 'active'}}
'a regular expression':
  - {command: nodetool status, register: r, failed_when: "r.stdout is not search('UN +\\\\d')"}
'find in the output':
  - {command: ceph health, register: r, failed_when: "r.stdout.find('HEALTH_OK') == -1"}
'a word on standard error':
  - {command: probe, register: r, failed_when: "'FAILED' in r.stderr or 'ERROR' in r.stdout"}
'JSON in the output':
  - command: ceph -s -f json
    register: r
    failed_when: (r.stdout | from_json).health.status != 'HEALTH_OK'
'a query of JSON':
  - uri: {url: x}
    register: r
    failed_when: r.json | community.general.json_query('checks[?status!=\`passing\`]') | length > 0
'replication lag':
  - {shell: lag, register: r, ignore_errors: true}
  - {fail: {}, when: r.stdout | int > 10}
'a count of lines':
  - {command: members, register: r, failed_when: r.stdout_lines | length < groups.web | length}
'a flag set from the result':
  - {command: probe, register: r, ignore_errors: true}
  - {set_fact: {healthy: "{{ 'PONG' in r.stdout }}"}}
  - {fail: {}, when: not healthy | bool}
'a flag set on a condition':
  - {command: probe, register: r, failed_when: false}
  - {set_fact: {sick: true}, when: "'imok' not in r.stdout"}
  - {fail: {}, when: sick | default(false)}
'several endpoints':
  - {uri: {url: '{{ item }}'}, loop: [a, b], register: r, ignore_errors: true}
  - {assert: {that: item.status == 200}, loop: '{{ r.results }}'}
'the results of a loop together':
  - {command: 'probe {{ item }}', loop: [a, b], register: r, failed_when: false}
  - {fail: {}, when: "r.results | map(attribute='stdout') | reject('eq', 'up') | list | length > 0"}
'a Kubernetes condition':
  - kubernetes.core.k8s_info: {kind: Node}
    register: r
    failed_when: r.resources[0].status.conditions | selectattr('status', 'eq', 'True') | list == []
'a port, with a later test':
  - {wait_for: {port: 80}, register: r, ignore_errors: true}
  - {fail: {}, when: r is failed}
'a Windows request':
  - {ansible.windows.win_uri: {url: x}, register: r, failed_when: r.status_code != 200}
'a job in the background':
  - {command: smoke-test, async: 300, poll: 0, register: job}
  - {async_status: {jid: '{{ job.ansible_job_id }}'}, register: r, until: r.finished, retries: 30}
`);

test.each(Object.entries(gates))('check tries a real failure of %s', async (_, [gate, ...rest]) => {
	const tasks = [drain, {name: 'Gate', ...gate}, ...rest, giveBack];
	const plays = rollout({hosts: 'h01:h02', any_errors_fatal: true}, tasks);
	const flags = ['--ansible-version', '2.18'];
	expect(await ran(plays, flags)).toMatchObject({exitCode: 0});

	const {findings} = await checked(plays, flags);
	const stranded = findings.find(({kind, possible}) => kind === 'stranded' && !possible);
	expect(stranded?.triggers).toContainEqual(expect.objectContaining({fault: 'fail', task: 'Gate'}));
});
