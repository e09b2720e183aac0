import {closeSync, openSync, writeSync} from 'node:fs';

/** How one form of log writes each thing that a run prints. */
export type LogForm = {
	readonly name: string;
	banner(kind: 'PLAY' | 'TASK', name: string, time: string): string;
	result(host: string, status: 'ok' | 'changed', time: string): string;
};

const stars = (text: string) => `${text} `.padEnd(80, '*');
const logged = (time: string) =>
	`${time.slice(0, 23).replace('T', ' ').replace('.', ',')} p=4242 u=deploy n=ansible INFO| `;
const payload = (host: string, status: string, time: string) => ({
	changed: status === 'changed',
	cmd: ['/usr/local/bin/step', host],
	end: time,
	rc: 0,
	stderr: '',
	stdout: `checking ${host}\nall is well`,
});

const plain: LogForm = {
	name: 'default output',
	banner: (kind, name) => `\n${stars(`${kind} [${name}]`)}\n`,
	result: (host, status) => `${status}: [${host}]\n`,
};

export const logForms: readonly LogForm[] = [
	plain,
	{
		...plain,
		name: '`-vvv` output',
		result: (host, status, time) =>
			`<${host}> ESTABLISH SSH CONNECTION FOR USER: deploy\n` +
			`${status}: [${host}] => ${JSON.stringify(payload(host, status, time), undefined, 4)}\n`,
	},
	{
		name: 'a `log_path` file',
		banner: (kind, name, time) => `${logged(time)}${stars(`${kind} [${name}]`)}\n`,
		result: (host, status, time) => logged(time) + plain.result(host, status, time),
	},
	{
		name: "ansible-runner's events",
		banner(kind, name, created) {
			const event = `playbook_on_${kind.toLowerCase()}_start`;
			return `${JSON.stringify({event, created, event_data: {play: name, task: name}})}\n`;
		},
		result(host, status, created) {
			const stdout = plain.result(host, status, created);
			const event_data = {host, res: payload(host, status, created)};
			return `${JSON.stringify({event: 'runner_on_ok', created, stdout, event_data})}\n`;
		},
	},
];

const batchSize = 100;
const taskNames = [
	'Drain from the load balancer',
	...Array.from({length: 298}, (_, index) => `Step ${index + 1}`),
	'Return to service',
];

/** Writes a rollout of 300 tasks in batches of 100, with as many batches as make up the size. */
export function writeLog(file: string, form: LogForm, bytes: number): void {
	const descriptor = openSync(file, 'w');
	let clock = Date.UTC(2026, 0, 6, 22);
	const now = () => {
		clock += 17;
		return new Date(clock).toISOString();
	};

	for (let written = 0, first = 0; written < bytes; first += batchSize) {
		written += writeSync(descriptor, form.banner('PLAY', 'Rollout', now()));
		for (const [task, name] of taskNames.entries()) {
			const banner = form.banner('TASK', name, now());
			// Hosts answer in another order each time, and one in five reports a change.
			const results = Array.from({length: batchSize}, (_, place) => {
				const number = first + ((place * 37 + task * 11) % batchSize);
				return form.result(
					`web${number}.prod.example.com`,
					(number + task) % 5 === 0 ? 'changed' : 'ok',
					now(),
				);
			});
			written += writeSync(descriptor, banner + results.join(''));
		}
	}

	closeSync(descriptor);
}
