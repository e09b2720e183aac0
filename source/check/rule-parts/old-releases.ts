import {seriesOf} from '../../base/releases/release.js';
import {isTruthyAsWritten} from '../../engine/index.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {Incident} from '../finding-rule.js';

export const alwaysHidesFailure = ({project}: Timeline): boolean =>
	project.release.has('fatalSparesRecovery');

const usesAnyErrorsFatal = ({source, steps}: Timeline) =>
	source.plays.some(({anyErrorsFatal}) => anyErrorsFatal) ||
	steps.some(({task}) => isTruthyAsWritten(task.keywords.any_errors_fatal?.value ?? false));

/**
 * A warning to go with any advice to add an always. There is none where the release in use is known
 * to be a later one, or where the playbook does not rely on any_errors_fatal.
 */
export function alwaysOnOldReleases({run}: Pick<Incident, 'run'>): string | undefined {
	const {release, statedVersion} = run.project;
	const isOld = alwaysHidesFailure(run);
	if (!usesAnyErrorsFatal(run) || (!isOld && statedVersion !== undefined)) {
		return undefined;
	}

	return (
		`On Ansible ${isOld ? seriesOf(release.version) : '2.16 and older'}, an always hides a ` +
		'failure from any_errors_fatal, and the rollout goes on. So have a rescue set a fact, and ' +
		'fail on it after the block.'
	);
}
