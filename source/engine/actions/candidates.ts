import path from 'node:path';
import {toText, unknownText} from '../../template/convert.js';
import {Unknown, type Value} from '../../template/values.js';
import type {Evaluation} from '../task/execution.js';

const hole = '<unknown>';

/** The first file whose name fits around the unknown parts. */
function firstFitting(name: string, subfolder: string, {scope: {surroundings}}: Evaluation): string | undefined {
	const folder = path.posix.dirname(name);
	const parts = path.posix.basename(name).split(hole);
	const found = surroundings.findFile(folder, subfolder);
	const fitting = (typeof found === 'string' ? surroundings.listFiles(found) : [])
		.toSorted()
		.find(file => file.startsWith(parts[0]!) && file.endsWith(parts.at(-1)!) && parts.every(part => file.includes(part)) && !file.startsWith('main.'));
	return fitting && path.posix.join(folder, fitting);
}

/** The name of what to include. One with an unknown part takes its first existing candidate, if there is any. */
export function includedName(name: Value, subfolder: string, evaluation: Evaluation): string | undefined {
	const text = name instanceof Unknown ? unknownText(name) : toText(name);
	if (!text.includes(hole)) {
		return text;
	}

	const {task, scope, assumptions} = evaluation;
	const answer = assumptions.settle({
		kind: 'include',
		at: task.at,
		expression: text,
		unknown: name instanceof Unknown ? name : new Unknown('result', text),
		assumed: text === hole ? null : firstFitting(text, subfolder, evaluation) ?? null,
	}, scope);
	return typeof answer === 'string' ? answer : undefined;
}
