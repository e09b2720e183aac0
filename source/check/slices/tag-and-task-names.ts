import {taskName} from '../../project/tasks/as-written.js';
import type {Task} from '../../project/playbook.js';
import {quote, withPlace} from '../../explain/words.js';

export const plainTags = ({tags}: Task): string[] => tags.filter(tag => typeof tag === 'string');

export const named = (task: Task): string => withPlace(quote(taskName(task)), task.at);
