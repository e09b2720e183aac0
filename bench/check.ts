import process from 'node:process';
import {fileURLToPath} from 'node:url';
import type {Row} from './row.js';
import {fleet, onFleet, rollscope, sideBySide} from './timing.js';

const eightHosts = fileURLToPath(new URL('kubespray.ini', import.meta.url));

/** kubespray is timed only if KUBESPRAY names a checkout of it. */
export function* measureCheck(): Generator<Row> {
	const on = (command: string, hosts: number) => () =>
		rollscope([command, ...onFleet(hosts)], fleet);
	const seconds = sideBySide(5, {
		run: on('run', 1000),
		check: on('check', 1000),
		smallCheck: on('check', 100),
	});
	yield {
		measure: '`check` / `run`, on the fleet at 1,000 hosts',
		ratio: seconds.check / seconds.run,
		target: 20,
	};
	yield {
		measure: '`check` on the fleet, 1,000 hosts / 100: time',
		ratio: seconds.check / seconds.smallCheck,
		target: 11,
	};
	if (process.env.KUBESPRAY) {
		const upgrade = rollscope(
			['check', 'upgrade-cluster.yml', '-i', eightHosts, '--ansible-version', '2.18.6'],
			process.env.KUBESPRAY,
		);
		yield {
			measure: "`check` on kubespray's upgrade of 8 hosts / one minute",
			ratio: upgrade.seconds / 60,
			target: 1,
		};
	}
}
