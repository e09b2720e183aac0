import {expect, test} from 'vitest';
import {deploy, film, gridAt, open, play, rollout, task, toYaml} from '../helpers/fixtures.js';

const me = '{{ inventory_hostname }}';
const command = line => ({command: line});
const service = (name, state) => ({service: {name, state}});
const named = name => task(name);

test.each([
	[
		'haproxy',
		{'community.general.haproxy': `state=disabled backend=app host=${me}`},
		{'community.general.haproxy': `state=enabled backend=app host=${me}`},
	],
	[
		'the haproxy socket',
		{shell: `echo "disable server app/${me}" | socat stdio /run/haproxy.sock`},
		{shell: `echo "enable server app/${me}" | socat stdio /run/haproxy.sock`},
	],
	['NetScaler', {netscaler: {name: me}}, {netscaler: {name: me, action: 'enable'}}],
	[
		'F5',
		{bigip_pool_member: {state: 'forced_offline', pool: 'app'}},
		{bigip_pool_member: {state: 'enabled', pool: 'app'}},
	],
	[
		'AWS',
		{'community.aws.elb_target': {state: 'absent'}},
		{'community.aws.elb_target': {state: 'present'}},
	],
	[
		'kubectl',
		command(`kubectl --context prod drain --force ${me}`),
		{command: {argv: ['kubectl', 'uncordon', me]}},
	],
	[
		'k8s_drain',
		{'kubernetes.core.k8s_drain': {name: me}},
		{'kubernetes.core.k8s_drain': {name: me, state: 'uncordon'}},
	],
	['nodetool', command('nodetool drain'), service('cassandra', 'restarted')],
	['RabbitMQ', command('rabbitmq-upgrade drain'), command('rabbitmq-upgrade revive')],
	['a service', service('shop', 'stopped'), {systemd: {name: 'shop.service', state: 'started'}}],
	[
		'services in a loop',
		{...service('{{ item }}', 'stopped'), loop: ['shop', 'firewalld']},
		service('shop', 'started'),
	],
	[
		'a service that an expression picks',
		service('{{ (1 == 1) | ternary("shop", "till") }}', 'stopped'),
		service('shop', 'restarted'),
	],
	[
		'instances of a unit',
		service('osd@{{ lookup("env", "ID") }}', 'stopped'),
		service('osd@1', 'started'),
	],
	['systemctl', command('systemctl stop shop'), command('systemctl restart shop')],
	['plain names', named('Take the node out of the pool'), named('Put the node back in the pool')],
	[
		'names with a host',
		named(`Remove ${me} from load balancer`),
		named('Re-enable server in HAProxy'),
	],
	['a name and a module', named('Drain node'), {haproxy: {state: 'enabled', host: me}}],
	[
		'a verb that only renders at run time',
		command(`kubectl {{ 'cor' ~ 'don' }} ${me}`),
		command(`kubectl uncordon ${me}`),
	],
])('%s drains and returns a host', async (_, out, back) => {
	const timeline = await open(rollout({}, [out, deploy, back]));
	expect(film(timeline).slice(0, 4)).toEqual(['......', 'oo....', 'oo....', '##....']);
});

test.each([
	command('openssl x509 -noout -in cert.pem'),
	command(`kubectl drain ${me} --dry-run=client`),
	command('kubectl get nodes'),
	named('Disable swap'),
	named('Drain the mail queue'),
	named('Disable SSLv3 in haproxy'),
	named('Remove old certificates from the load balancer'),
	named('Enable monitoring'),
	named('Silence alerts'),
	{name: 'Drain connections', wait_for: {port: 80, state: 'drained'}},
	{name: 'Enable the service at boot', service: {name: 'shop', enabled: true}},
	service('firewalld', 'stopped'),
	service('shop', 'started'),
])('%j alone is no pair', async step => {
	const timeline = await open(rollout({}, [step, deploy]));
	expect(timeline.pairs.recognised).toEqual([]);
	expect(film(timeline).join('')).not.toMatch(/[o!]/);
});

test('a service that is started and only then stopped is no pair', async () => {
	const timeline = await open(
		rollout({}, [service('installer', 'started'), service('installer', 'stopped')]),
	);
	expect(gridAt(timeline)).toBe('######');
});

test('a host serves only when every pair is closed', async () => {
	const backend = (name, state) => ({haproxy: {backend: name, state, host: me}});
	const timeline = await open(
		rollout({}, [
			backend('www', 'disabled'),
			backend('api', 'disabled'),
			backend('www', 'enabled'),
		]),
	);
	expect(gridAt(timeline)).toBe('!!!!!!');
});

test('one file can serve as both halves', async () => {
	const use = state => ({include_tasks: 'lb.yml', vars: {state}});
	const timeline = await open(rollout({}, [use('disabled'), deploy, use('enabled')]), [], {
		'lb.yml': toYaml([{haproxy: {state: '{{ state }}', host: me}}]),
	});
	expect(film(timeline).slice(1, 6)).toEqual(['##....', 'oo....', 'oo....', 'oo....', '##....']);
});

test('a run_once loop drains the hosts that it names', async () => {
	const all = state => ({
		haproxy: {state, host: '{{ item }}'},
		loop: '{{ ansible_play_batch }}',
		run_once: true,
	});
	const timeline = await open(rollout({}, [all('disabled'), deploy, all('enabled')]));
	expect(film(timeline).slice(1, 4)).toEqual(['oo....', 'oo....', '##....']);
});

test.each([
	[
		'alerts',
		{nagios: `action=disable_alerts host=${me}`},
		{nagios: `action=enable_alerts host=${me}`},
		6,
	],
	['alerts', named('Silence alerts'), named('Re-enable monitoring'), 6],
	[
		'Ceph noout',
		{...command('ceph osd set {{ item }}'), loop: ['noout']},
		command('ceph osd unset noout'),
		0,
	],
	[
		'shard allocation',
		{uri: {body: {transient: {'cluster.routing.allocation.enable': 'none'}}}},
		{uri: {body: '{"transient": {"cluster.routing.allocation.enable": null}}'}},
		0,
	],
	[
		'Patroni failover',
		command('patronictl -c /etc/patroni.yml pause'),
		command('patronictl resume'),
		0,
	],
])('%s stays off when the run stops', async (name, out, back, hosts) => {
	const plays = [
		play({name: 'Before'}, [out]),
		rollout({serial: 1}, [deploy]),
		play({name: 'After'}, [back]),
	];
	const [healthy, stopped] = await Promise.all([
		open(plays),
		open(plays, ['--fail', 'h02@Deploy']),
	]);
	expect(healthy.at(Infinity).guardsOff()).toEqual([]);
	expect(
		stopped
			.at(Infinity)
			.guardsOff()
			.map(guard => [guard.name, guard.hosts.length]),
	).toEqual([[name, hosts]]);
	expect(gridAt(stopped)).toBe('#x....');
});

test("with a return step and no drain step, a host is drained from its batch's first task", async () => {
	const timeline = await open(rollout({}, [deploy, named('Return to service'), named('Announce')]));
	expect(film(timeline).slice(0, 5)).toEqual(['......', 'oo....', '##....', '##....', '##oo..']);
});

test('flags set and overrule what is recognised', async () => {
	const plays = play({}, [named('Take out'), named('Drain node'), named('Put back')]);
	const timeline = await open(plays, [
		'--drain',
		'Take out',
		'--return',
		'Put back',
		'--not-pair',
		'Drain node',
	]);
	expect(film(timeline)).toEqual(['......', 'oooooo', 'oooooo', '######']);
	expect(timeline.steps.map(step => timeline.pairs.of(step.task)?.direction)).toEqual([
		'out',
		undefined,
		'back',
	]);
	await expect(open(plays, ['--drain', 'Take oot'])).rejects.toMatchObject({
		hint: 'Did you mean "Take out"?',
	});
});

test('a play is a rollout if it has serial or a drain step, and all are if none has', async () => {
	const rollouts = async plays => {
		const {pairs, project} = await open(plays);
		return project.plays.map(each => pairs.isRollout(each));
	};

	expect(await rollouts([play({}, [deploy]), play(), rollout({}, [deploy])])).toEqual([
		false,
		true,
		true,
	]);
	expect(await rollouts([play({}, [deploy]), play({}, [deploy])])).toEqual([true, true]);
});

test('with only a return step, in a later play, the rollout still drains', async () => {
	const timeline = await open([
		rollout({}, [deploy]),
		play({name: 'Finish'}, [named('Return to service')]),
	]);
	expect(film(timeline)).toEqual(['......', 'oo....', 'oooo..', 'oooooo', '######']);
});

test('a host serves while a housekeeping service is stopped', async () => {
	const timeline = await open(
		rollout({}, [service('chronyd', 'stopped'), service('chronyd', 'started')]),
	);
	expect(timeline.pairs.hasDrain).toBe(false);
});

test('an uninstall is no pair, though the role has a handler that restarts the service', async () => {
	const handlers = [{name: 'Restart', ...service('docker', 'restarted')}];
	const timeline = await open(
		rollout({handlers}, [{service: {name: 'docker', state: 'stopped', enabled: false}}]),
	);
	expect(gridAt(timeline)).toBe('######');
});
