"""Work through the queue of jobs, and give way whenever a reply is wanted."""
