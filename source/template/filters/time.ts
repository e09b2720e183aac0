import {type Datum, fail} from '../datum.js';
import {currentFrame} from '../render-state.js';
import {parseReal} from '../python/numbers.js';
import {strftime, strptime} from '../python/strftime.js';
import {DateTime} from '../python/time.js';
import {asString} from '../python/types.js';
import {type Builtins, define} from '../signature.js';

export const timeFilters: Builtins = {
	strftime: define('second? utc?', (format: Datum, seconds: Datum = null) =>
		strftime(
			asString(format),
			seconds === null
				? currentFrame().scope.surroundings.now()
				: (parseReal(seconds) ?? fail('Invalid value for the time in seconds')),
		),
	),
	to_datetime: define(
		'format?',
		(text: Datum, format: Datum = '%Y-%m-%d %H:%M:%S') =>
			new DateTime(strptime(asString(text), asString(format))),
	),
};
