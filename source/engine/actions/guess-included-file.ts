import {profileOf} from '../variables/gathered-facts.js';
import {path} from '../../base/platform.js';
import {toText, unknownMark} from '../../template/convert.js';
import {UnknownFile} from '../../template/datum.js';
import {Unknown, type Value} from '../../template/values.js';
import type {Evaluation} from '../task/execution.js';
import {profiles} from '../variables/fact-profiles.js';

/** The project's files that match a name in which some parts are unknown. */
function filesMatching(
	name: string,
	subfolder: string,
	{scope: {surroundings}}: Evaluation,
): string[] {
	const folder = path.posix.dirname(name);
	const parts = path.posix.basename(name).split(unknownMark);
	const folders = [
		path.posix.isAbsolute(folder) ? folder : path.posix.join(subfolder, folder),
		folder,
	].map(each => surroundings.findFile(each, subfolder));
	return folders
		.flatMap(found => (typeof found === 'string' ? surroundings.listFiles(found).toSorted() : []))
		.filter(
			file =>
				file.startsWith(parts[0]!) &&
				file.endsWith(parts.at(-1)!) &&
				parts.every(part => file.includes(part)) &&
				!file.startsWith('main.'),
		)
		.map(file => path.posix.join(folder, file))
		.filter(file => typeof surroundings.findFile(file, subfolder) === 'string');
}

/**
Files with a computed name are mostly one for each operating system, so the one for the fact profile
is preferred.
*/
function likeliestFile(
	names: readonly string[],
	isOptional: boolean,
	subfolder: string,
	evaluation: Evaluation,
): string | undefined {
	const {
		distribution,
		os_family: family,
		pkg_mgr: packager,
	} = profiles[profileOf(evaluation.scope)];
	const choices = names
		.filter(name => name !== unknownMark)
		.map(name => ({name, files: filesMatching(name, subfolder, evaluation)}));
	const suiting = choices.flatMap(({name, files}) =>
		([distribution, family, packager].filter(Boolean) as string[]).flatMap(word =>
			files.filter(
				file =>
					file.toLowerCase() ===
					path.posix.normalize(name.replaceAll(unknownMark, word)).toLowerCase(),
			),
		),
	);
	return suiting[0] ?? (isOptional ? undefined : choices.flatMap(({files}) => files)[0]);
}

/**
The name of what to include. One with an unknown part takes the likeliest file that exists, if there
is any.
*/
export function includedName(
	name: Value,
	subfolder: string,
	evaluation: Evaluation,
): string | undefined {
	const {names, isOptional} =
		name instanceof UnknownFile ? name : {names: [toText(name)], isOptional: false};
	const text = names.join(', ');
	if (!text.includes(unknownMark)) {
		return text;
	}

	const {task, scope, assumptions} = evaluation;
	const answer = assumptions.settle(
		{
			kind: 'include',
			at: task.at,
			expression: text,
			unknown: name instanceof Unknown ? name : new Unknown('result', text),
			assumed: likeliestFile(names, isOptional, subfolder, evaluation) ?? null,
		},
		scope,
	);
	return typeof answer === 'string' ? answer : undefined;
}
