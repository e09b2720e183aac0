import {path} from '../../base/platform.js';
import {isDict} from '../../template/convert.js';
import {sourceText} from '../playbook/nodes.js';
import type {Play, Task} from '../playbook.js';
import {localNames} from '../inventory/roster.js';
import {everyTask, sectionsOf} from '../playbook/load-blocks.js';

const isLocal = (setting?: {readonly value: Task['args']}) =>
	localNames.has(sourceText(setting?.value) ?? '') || setting?.value === 'local';

/** The last part of each path that a task writes to, cut at its templates. */
function targetsOf({module, args}: Task): string[][] {
	const written = (module === 'fetch' ? ['dest', 'src'] : ['dest', 'path']).flatMap(
		name => (isDict(args) ? sourceText(args.get(name)) : undefined) ?? [],
	);
	return written
		.map(target => path.posix.basename(target.replaceAll(/{{.*?}}/gs, '\0')).split('\0'))
		.filter(parts => parts.some(Boolean));
}

/**
 * Tells whether a file that is missing may be one that the run itself puts on the controller, as
 * `fetch` does.
 */
export function writtenFiles(
	plays: readonly Play[],
	tasks: readonly Task[],
): (name: string) => boolean {
	const localPlays = plays.filter(play => isLocal(play.hosts) || isLocal(play.keywords.connection));
	const targets = [
		...tasks.filter(
			({module, keywords}) =>
				module === 'fetch' || isLocal(keywords.delegate_to) || isLocal(keywords.connection),
		),
		...localPlays.flatMap(play => everyTask(sectionsOf(play))),
	]
		.filter(({module}) => module !== 'stat')
		.flatMap(task => targetsOf(task));
	return name => {
		const base = path.posix.basename(name);
		// `{{ name }}.yml` would fit every file that first_found looks for in vain.
		const mayFit = !/\.ya?ml$/.test(base);
		return targets.some(parts =>
			parts.length === 1
				? base === parts[0]
				: mayFit && base.startsWith(parts[0]!) && base.endsWith(parts.at(-1)!),
		);
	};
}
