import {emptyRecap, type Recap} from '../../engine/index.js';
import type {LoggedRun} from './logged-run.js';
import {hasChanged} from './results.js';

/** The recap that a run's visible results add up to, by host id. */
export function tallyOf({hosts, batches}: Pick<LoggedRun, 'hosts' | 'batches'>): Recap[] {
	const tally = hosts.map(() => emptyRecap());
	for (const task of batches.flatMap(({tasks}) => tasks)) {
		for (let index = 0; index < task.hosts.length; index++) {
			const recap = tally[task.hosts[index]!.id]!;
			const result = task.results[index]!;
			if (result.status === 'ok') {
				recap.ok += result.included?.count ?? 1;
			} else if (result.status === 'changed' || result.handled === 'ignored') {
				recap.ok++;
				recap.changed += hasChanged(result) ? 1 : 0;
				recap.ignored += result.handled ? 1 : 0;
			} else {
				recap[result.handled ?? result.status]++;
			}
		}
	}

	return tally;
}
