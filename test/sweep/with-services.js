import {Dice} from '../../tools/conformance/generator/dice.js';

/** Plays that drain and restart a few services, each close to the number of hosts that it needs. */
export function withServices(seed) {
	const dice = new Dice(seed);
	const sometimes = (odds, make) => (dice.chance(odds) ? make() : {});
	const sizes = {web: dice.between(2, 7), etcd: dice.pick([3, 5]), db: 2};
	const hostsOf = group => Array.from({length: sizes[group]}, (_, index) => `${group}${index + 1}`);
	let count = 0;

	const named = (name, task) => ({
		name: `${name} ${++count}`,
		...task,
		...sometimes(0.12, () => ({[dice.pick(['ignore_errors', 'ignore_unreachable'])]: true})),
	});
	const service = state =>
		named(`The app is ${state}`, {
			service: {name: 'app', state},
			...sometimes(0.3, () => ({throttle: dice.between(1, 2)})),
		});
	const work = () =>
		dice.weighted([
			[3, () => named('Step', {command: 'step', ...sometimes(0.3, () => ({notify: 'Restart'}))})],
			[2, () => service('restarted')],
			[1, () => named('Report', {command: 'step', delegate_to: 'localhost'})],
			[1, () => named('Launch', {command: 'step', async: 30, poll: 0})],
			[1, () => named('Wait', {wait_for: {port: 80}})],
			[1, () => named('Reboot', {command: 'reboot', async: 1, poll: 0})],
			[1, () => named('Probe', {command: 'step', register: 'probe', failed_when: 'probe.rc > 1'})],
		]);
	const pool = name => ({name, command: 'step', delegate_to: 'localhost'});
	const body = () => dice.times(1, 2, work);
	const tasks = () =>
		dice.weighted([
			[3, body],
			[2, () => [pool('Drain from the load balancer'), ...body(), pool('Return to service')]],
			[1, () => [service('stopped'), ...body(), service('started')]],
			[1, () => [{block: body(), rescue: [service(dice.pick(['restarted', 'started']))]}]],
		]);
	const play = () => ({
		hosts: dice.pick(['web', 'etcd', 'db', 'all', 'web:etcd']),
		gather_facts: false,
		...sometimes(0.75, () => ({serial: dice.pick([1, 1, 2, 3, '50%'])})),
		...sometimes(0.2, () => ({any_errors_fatal: true})),
		...sometimes(0.2, () => ({max_fail_percentage: dice.pick([0, 50])})),
		...sometimes(0.15, () => ({strategy: dice.pick(['free', 'host_pinned'])})),
		...sometimes(0.3, () => ({order: 'shuffle'})),
		tasks: tasks(),
		handlers: [{name: 'Restart', service: {name: 'app', state: 'restarted'}}],
	});
	const flags = [
		['--forks', String(dice.between(1, 5))],
		dice.chance(0.3) ? ['--min-serving', `web=${dice.between(1, sizes.web)}`] : [],
		dice.chance(0.15) ? ['--drained', dice.pick(['web1', 'etcd2'])] : [],
	];
	return {
		files: {
			'site.yml': JSON.stringify(dice.times(1, 3, play), undefined, 1),
			'hosts.ini': Object.keys(sizes)
				.flatMap(group => [`[${group}]`, ...hostsOf(group)])
				.join('\n'),
		},
		healthyArgs: ['site.yml', '-i', 'hosts.ini', ...flags.flat()],
	};
}
