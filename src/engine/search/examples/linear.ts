export const LINEAR = {
  GET_LINEAR_ISSUE:
    'show the ticket; what is the status of the ticket; get the details of an issue; ' +
    'who is working on the ticket; what is the ticket about; read the ticket; ' +
    'what is blocking the ticket; who owns the ticket; is the ticket finished; any news on the ticket',
  LIST_LINEAR_ISSUES:
    'list my tickets; what is assigned to me; show open issues; what am I working on; ' +
    'which tickets are in progress; list urgent bugs; what is on my plate; show the issues in a project; ' +
    'what tickets are in this sprint; what is someone working on; my tasks; what got done this week; ' +
    'what should I pick up next; what did the team ship or complete last cycle; ' +
    'which issues are blocked or overdue; what work remains',
  LIST_ISSUES_BY_TEAM_ID:
    "show the team's backlog; list a team's tickets; what is in the team's current cycle; " +
    'what is in triage',
  SEARCH_ISSUES:
    'search for tickets; find the ticket about a problem; is there already a ticket; ' +
    'look for duplicate issues; do we have an issue for it; have we seen this bug before; ' +
    'find issues that mention a word',
  CREATE_LINEAR_ISSUE:
    'create a ticket; file a ticket for the team; add a task to the backlog; log a bug; ' +
    'open a high priority ticket; make a sub-issue; add a subtask; new issue and assign it to someone; ' +
    'track this as a ticket; write this up as a story for the team; create an issue; ' +
    'report a bug to the engineering team',
  UPDATE_ISSUE:
    'move the ticket to in progress; mark the ticket as done; close the ticket; ' +
    'assign the ticket to someone; change the priority of the issue; set a due date on the ticket; ' +
    'bump it to urgent; add the ticket to the current sprint; set the estimate; rename the ticket; ' +
    'edit the description; change the status; move the issue to another project; reopen the ticket; ' +
    'unassign the ticket; cancel the ticket; I am picking up the ticket; ' +
    'send the ticket back to the backlog; raise the priority of the ticket; the ticket is 3 points; ' +
    'change the deadline of the ticket; move the ticket to review; I started on the ticket; ' +
    'update the issue',
  ARCHIVE_ISSUE: 'archive the ticket',
  DELETE_LINEAR_ISSUE: 'delete the ticket; remove an issue that was created by mistake',
  CREATE_LINEAR_ISSUE_RELATION:
    'mark the ticket as blocked by another; link two tickets; mark it as a duplicate of a ticket; ' +
    'ticket blocks ticket; add a dependency between issues; the ticket depends on another; ' +
    'the ticket duplicates another',
  CREATE_LINEAR_COMMENT:
    'comment on the ticket; add a note to the ticket; post an update on the ticket; reply on the issue; ' +
    'tell the assignee on the ticket; ask for more details on the ticket; ' +
    'share my findings on the ticket; write on the ticket',
  LIST_COMMENTS:
    'read the comments on the ticket; what did people say on the ticket; ' +
    'show the discussion on an issue',
  UPDATE_LINEAR_COMMENT: 'edit my comment on the ticket',
  LIST_LINEAR_LABELS: 'what labels can tickets have; show the labels of the team',
  CREATE_LINEAR_LABEL: 'make a new label for the team; create a label for tickets',
  ADD_ISSUE_LABEL: 'label the ticket; tag the ticket as a bug; add a label to the ticket',
  REMOVE_ISSUE_LABEL: 'remove the label from the ticket; take a tag off the ticket',
  CREATE_ATTACHMENT: 'attach a link to the ticket; link the pr to the ticket; add a url to the issue',
  GET_ATTACHMENT: 'download the screenshot from the ticket',
  LIST_LINEAR_TEAMS:
    'what teams are there; list all teams; get the id of a team; ' + 'look up a team; find the team id',
  LIST_LINEAR_STATES: 'what statuses can a ticket have; show the columns of the board; list workflow states',
  GET_CYCLES_BY_TEAM_ID: "what is the team's current sprint; when does the cycle end; show the active cycle",
  LIST_LINEAR_CYCLES: 'list all sprints; show upcoming cycles',
  LIST_LINEAR_PROJECTS: 'what projects do we have; show active projects; what is on the roadmap',
  GET_LINEAR_PROJECT:
    'how is the project going; show the progress of a project; who leads the project; ' +
    'is the project on schedule; what is the status of the project',
  CREATE_LINEAR_PROJECT: 'start a new project; set up a project for the team',
  UPDATE_LINEAR_PROJECT:
    "change the project's target date; mark the project as completed; rename the project; " +
    'set the project lead',
  CREATE_PROJECT_UPDATE:
    'post a project update; write a status update for the project; report the project as at risk',
  LIST_PROJECT_UPDATES: 'read the latest project updates',
  CREATE_PROJECT_MILESTONE: 'add a milestone to the project',
  GET_CURRENT_USER: 'who am I; which account is connected; get my user id',
  LIST_LINEAR_USERS:
    "who is in our workspace; list members; find someone's user id; who can I assign tickets to",
  RUN_QUERY_OR_MUTATION: 'run a graphql query',
};
