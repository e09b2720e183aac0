import {capture} from '../../source/commands/capture.js';
import {filesOf} from '../helpers/fixtures.js';

export const command = (args, files) => capture(['run', ...args], {folder: '/project', files});

/** What `rollscope run --json` reports of these plays on h01 to h06. */
export async function run(plays, flags = [], files = {}) {
	const {exitCode, stdout, stderr} = await command(
		['site.yml', '-i', 'hosts.ini', '--json', ...flags],
		filesOf(plays, files),
	);
	return {...(stdout && JSON.parse(stdout)), exitCode, stderr};
}

export const tasksOf = ({batches}) => batches.flatMap(({tasks}) => tasks);

/** Each task that a host ran, with its result. */
export const historyOf = (report, host) =>
	tasksOf(report)
		.filter(({results}) => results[host])
		.map(({name, results}) => `${name}: ${results[host]}`);

export const hostsIn = (report, state) =>
	Object.keys(report.hosts).filter(host => report.hosts[host].state === state);
