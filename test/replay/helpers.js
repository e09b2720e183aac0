import {capture} from '../../source/commands/capture.js';
import {filesOf, rollout} from '../helpers/fixtures.js';

export const site = ['site.yml', '-i', 'hosts.ini'];
export const fatal = filesOf([rollout({any_errors_fatal: true})]);

export const banner = text => `\n${`${text} `.padEnd(80, '*')}\n`;
export const play = (name = 'Rollout') => banner(`PLAY [${name}]`);
export const task = (name, ...lines) =>
	banner(`TASK [${name}]`) + lines.map(line => `${line}\n`).join('');
export const changed = (name, hosts, delegate) =>
	task(name, ...hosts.map(host => `changed: [${host}${delegate ? ` -> ${delegate}` : ''}]`));
export const failure = (host, fields) =>
	`fatal: [${host}]: FAILED! => ${JSON.stringify(fields ?? {msg: 'disk full'})}`;

export const counters = ({
	ok = 0,
	changed = ok,
	unreachable = 0,
	failed = 0,
	skipped = 0,
	rescued = 0,
	ignored = 0,
}) => ({ok, changed, unreachable, failed, skipped, rescued, ignored});

export const recap = rows =>
	banner('PLAY RECAP') +
	Object.entries(rows)
		.map(
			([host, row]) =>
				`${host.padEnd(26)} : ${Object.entries(counters(row))
					.map(([name, count]) => `${name}=${count}`)
					.join('    ')}\n`,
		)
		.join('');

export const drained = hosts => play() + changed('Drain from the load balancer', hosts, 'lb1');
export const wholeBatch = hosts =>
	drained(hosts) +
	changed('Deploy', hosts) +
	changed('Health check', hosts) +
	changed('Return to service', hosts, 'lb1');

export const rows = {h01: {ok: 4}, h02: {ok: 4}, h03: {ok: 1, failed: 1}, h04: {ok: 2}};

/** What `fatal` prints when "Deploy" fails on h03. */
export const incident =
	wholeBatch(['h01', 'h02']) +
	drained(['h04', 'h03']) +
	task('Deploy', failure('h03'), 'changed: [h04]') +
	banner('NO MORE HOSTS LEFT') +
	recap(rows);

export const run = async (argv, files) => capture(argv, {folder: '/project', files});

export async function report(argv, files) {
	const {stdout, stderr} = await run([...argv, '--json'], files);
	if (!stdout) {
		throw new Error(stderr);
	}

	return JSON.parse(stdout);
}

export const replayed = async (log, args = [], files = {}) =>
	report(['replay', 'run.log', ...args], {...files, 'run.log': log});

export const statesOf = ({hosts}) =>
	Object.fromEntries(Object.entries(hosts).map(([name, {state}]) => [name, state]));
