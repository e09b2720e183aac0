import {MemoryFileSystem} from '../../source/base/memory-file-system.js';
import {capture} from '../../source/commands/capture.js';

export const twoTasks = `- hosts: web
  gather_facts: false
  tasks:
    - {name: Deploy, command: deploy}
    - {name: Next, command: next}
`;

/** A machine with a checkout in /shop. A name without a leading slash lies in that. */
export function machineWith(files = {}, environment = {}) {
	const all = {'.git/HEAD': '', 'hosts.ini': '[web]\nh1\nh2\n', 'site.yml': twoTasks, ...files};
	const entries = Object.entries(all).map(([name, text]) => [
		name.startsWith('/') ? name : `/shop/${name}`,
		text,
	]);
	return {fileSystem: new MemoryFileSystem(entries), homeFolder: '/home/me', environment};
}

/** Runs a command line there. With --json, `report` is what it printed. */
export async function runWith(files, line, {environment, folder = '/shop'} = {}) {
	const args = Array.isArray(line) ? line : line.split(' ');
	const result = await capture(args, {folder, machine: machineWith(files, environment)});
	const report = args.includes('--json') && result.stdout ? JSON.parse(result.stdout) : undefined;
	return {...result, report};
}

export const site = 'run site.yml -i hosts.ini --json';

/** The hosts that ran each task, by the task's name. */
export const ran = ({batches}) =>
	Object.fromEntries(
		batches
			.flatMap(({tasks}) => tasks)
			.map(({name, results}) => [
				name,
				Object.keys(results).filter(host => results[host] !== 'skipped'),
			]),
	);
