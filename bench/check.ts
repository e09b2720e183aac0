import process from 'node:process';
import {fileURLToPath} from 'node:url';
import {byEffort} from './effort.js';
import type {Row} from './row.js';
import {fleet, onFleet, rollscope, sideBySide} from './timing.js';

const eightHosts = fileURLToPath(new URL('kubespray.ini', import.meta.url));

/** kubespray is timed only if KUBESPRAY names a checkout of it. */
export function* measureCheck(): Generator<Row> {
	const [many, few] = byEffort<[number, number]>({smoke: [12, 12], usual: [1000, 100]});
	const on = (command: string, hosts: number) => () =>
		rollscope([command, ...onFleet(hosts)], fleet);
	const {run, check, smallCheck, smallFix} = sideBySide(5, {
		run: on('run', many),
		check: on('check', many),
		smallCheck: on('check', few),
		smallFix: on('fix', few),
	});
	const hosts = `${many.toLocaleString('en')} hosts`;
	yield {
		measure: `\`check\` / \`run\`, on the fleet at ${hosts}`,
		seconds: [check, run],
		target: 20,
	};
	yield {
		measure: `\`check\` on the fleet, ${hosts} / ${few}: time`,
		seconds: [check, smallCheck],
		target: 12,
	};
	yield {
		measure: `\`fix\` / \`check\`, on the fleet at ${few} hosts`,
		seconds: [smallFix, smallCheck],
		target: 10,
	};
	if (process.env.KUBESPRAY) {
		const upgrade = (command: string) => () =>
			rollscope(
				[command, 'upgrade-cluster.yml', '-i', eightHosts, '--ansible-version', '2.18.6'],
				process.env.KUBESPRAY,
			);
		const seconds = sideBySide(3, {run: upgrade('run'), check: upgrade('check')});
		yield {
			measure: "`check` / `run`, on kubespray's upgrade of 8 hosts",
			seconds: [seconds.check, seconds.run],
			target: 10,
		};
	}
}
