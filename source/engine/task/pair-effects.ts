import type {Host} from '../../project/project.js';
import type {Dict, Value} from '../../template/values.js';
import type {Attempt, Evaluation} from './execution.js';

/** What a task that succeeded takes out of service, gives back or restarts. */
export function effectsOf(
	args: Dict,
	{task, host, world, scope}: Evaluation,
	item: Value | undefined,
	delegate: Host | undefined,
): Attempt['effects'] {
	return world.program.pairing.readerFor(task)?.(args, {
		host() {
			// Reading the name tells the memo not to share this result with other hosts.
			scope.get('inventory_hostname');
			return host.name;
		},
		item,
		delegate: delegate?.name,
	});
}
